"""One pass over a plan, feeding any number of outputs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from lifegen.base.files import discard, writing
from lifegen.base.progress import Progress
from lifegen.config.schema.output import VECTORS, Output, Target
from lifegen.draw.colours import rgba
from lifegen.draw.figure import Drawer
from lifegen.draw.fonts import complaint_about
from lifegen.encode.encoder import FASTEST_FPS, Encoder, Encoding, Picture, Soundtrack
from lifegen.encode.formats import start_encoder
from lifegen.plan.plan import Plan
from lifegen.sample.frames import Frame, sample


class Draft(NamedTuple):
    """A target, the temporary file that it is written to, and any quality given up for size."""

    target: Target
    path: Path
    stamp: str
    shades: int | None = None
    coarseness: int = 0
    sound_kbps: int | None = None


Outputs = list[tuple[Draft, Encoder | None]]

RECORDED: ContextVar[Callable[[str, Plan], None] | None] = ContextVar("recorded", default=None)


def record(
    plan: Plan, drafts: Sequence[Draft], output: Output, progress: Progress | None
) -> list[str]:
    """Write the drafts, and give any warnings."""
    drawer = Drawer(plan)
    numbers = _frames_for(plan, [draft.target for draft in drafts])
    has_life: dict[int, bool] = {}  # by scene
    with ExitStack() as running:
        outputs = [(draft, _start(draft, plan, output, running)) for draft in drafts]
        for done, frame in enumerate(sample(plan, numbers), 1):
            pixels = drawer.draw(frame)
            picture = Picture(pixels, None if frame.fade else drawer.ramps, drawer.redrawn)
            _feed(frame, picture, plan, drawer, outputs)
            if frame.rasters and not has_life.get(frame.scene):
                has_life[frame.scene] = any(raster.counts.any() for raster in frame.rasters)
            if progress:
                progress(done, len(numbers))
        for draft, encoder in outputs:
            if encoder:
                with writing(draft.target.path):
                    encoder.finish()
            if listener := RECORDED.get():
                listener(draft.target.format, plan)
    empty = [_why_empty(plan, scene) for scene, is_alive in has_life.items() if not is_alive]
    return [*plan.warnings, *empty, *_warnings(plan, drafts)]


def _still_frame(plan: Plan, target: Target) -> int:
    return plan.poster if target.is_poster else plan.still


def _frames_for(plan: Plan, targets: list[Target]) -> Sequence[int]:
    if all(target.is_still for target in targets):
        return sorted({_still_frame(plan, target) for target in targets})
    return range(plan.frames)


def _start(draft: Draft, plan: Plan, output: Output, running: ExitStack) -> Encoder | None:
    target = draft.target
    if target.format in VECTORS:
        return None
    discard(draft.path)
    audio = output.audio
    encoding = Encoding(
        path=draft.path,
        width=plan.width,
        height=plan.height,
        frames=plan.frames,
        fps=plan.fps,
        plays=output.plays,
        is_opaque=plan.is_opaque,
        is_bold=plan.is_bold,
        stamp=draft.stamp,
        ink=rgba(plan.scenes[-1].style.color),
        chapters=plan.chapters(),
        opening=plan.scenes[plan.at(0)[0]].heading,
        sound=Soundtrack(audio.data, audio.suffix, -plan.begins(0)) if audio else None,
        dpi=plan.dpi,
        is_loop=plan.is_loop,
        is_self_paced=plan.is_self_paced,
        shades=draft.shades,
        coarseness=draft.coarseness,
        sound_kbps=draft.sound_kbps,
    )
    with writing(target.path):
        encoder = start_encoder("sequence" if target.is_sequence else target.format, encoding)
    running.callback(_close, encoder)
    return encoder


def _close(encoder: Encoder) -> None:
    with suppress(OSError):  # A full disk fails again on the last flush, and is already reported.
        encoder.close()


def _feed(frame: Frame, picture: Picture, plan: Plan, drawer: Drawer, outputs: Outputs) -> None:
    for draft, encoder in outputs:
        if draft.target.is_still and frame.number != _still_frame(plan, draft.target):
            continue
        with writing(draft.target.path):
            if encoder:
                encoder.add(picture, plan.seconds(frame.number))
            else:
                drawer.save_vectors(frame, draft.path, draft.target.format, draft.stamp)


def _why_empty(plan: Plan, scene: int) -> str:
    panel = plan.scenes[scene].panels[0]
    start = panel.timeline.start
    where = f"scene {scene + 1}: " if len(plan.scenes) > 1 else ""
    if box := panel.run.boxes([start])[0]:
        return f"{where}no live cell is ever inside the plot range; the colony starts at {box}"
    shown = panel.run.origin + start
    return f"{where}the colony is empty: there are no live cells at generation {shown:,}"


def _warnings(plan: Plan, drafts: Sequence[Draft]) -> Iterator[str]:
    for scene in plan.scenes:
        texts = [(scene.style, "".join(scene.card) or scene.style.title or "")]
        texts += [(panel.style, panel.text) for panel in scene.panels]
        yield from filter(None, (complaint_about(text, style.font) for style, text in texts))
    for draft in drafts:
        fastest = FASTEST_FPS.get(draft.target.format)
        if fastest and plan.fps > fastest:
            yield (
                f"{draft.target.path}: browsers cannot play this format above {fastest} fps, "
                f"so it plays every frame at {fastest} fps and lasts longer"
            )
