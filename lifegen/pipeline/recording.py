"""One pass over a plan, feeding any number of outputs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from lifegen.base.files import discard, writing
from lifegen.base.progress import Progress
from lifegen.config.schema.output import VECTORS, Target
from lifegen.draw.figure import Drawer
from lifegen.draw.lettering import missing_from_font
from lifegen.encode.encoder import FASTEST_FPS, Encoder, Encoding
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


def record(plan: Plan, drafts: Sequence[Draft], plays: int, progress: Progress | None) -> list[str]:
    """Write the drafts, and give any warnings."""
    drawer = Drawer(plan)
    numbers = _frames_for(plan, [draft.target for draft in drafts])
    has_seen_life = False
    with ExitStack() as running:
        outputs = [(draft, _start(draft, plan, drawer, plays, running)) for draft in drafts]
        for done, frame in enumerate(sample(plan, numbers), 1):
            _feed(frame, plan, drawer, outputs)
            has_seen_life = has_seen_life or any(raster.counts.any() for raster in frame.rasters)
            if progress:
                progress(done, len(numbers))
        for draft, encoder in outputs:
            if encoder:
                with writing(draft.target.path):
                    encoder.finish()
    return list(_warnings(plan, drafts, has_seen_life))


def _still_frame(plan: Plan, target: Target) -> int:
    return plan.poster if target.is_poster else 0


def _frames_for(plan: Plan, targets: list[Target]) -> Sequence[int]:
    if all(target.is_still for target in targets):
        return sorted({_still_frame(plan, target) for target in targets})
    return range(plan.frames)


def _start(
    draft: Draft, plan: Plan, drawer: Drawer, plays: int, running: ExitStack
) -> Encoder | None:
    target = draft.target
    if target.format in VECTORS:
        return None
    discard(draft.path)
    encoding = Encoding(
        path=draft.path,
        width=plan.width,
        height=plan.height,
        frames=plan.frames,
        fps=plan.fps,
        plays=plays,
        is_opaque=all(panel.style.is_opaque for panel in plan.panels),
        is_bold=all(panel.is_bold for panel in plan.panels),
        stamp=draft.stamp,
        ramps=drawer.ramps(),
        shades=draft.shades,
        coarseness=draft.coarseness,
    )
    with writing(target.path):
        encoder = start_encoder("sequence" if target.is_sequence else target.format, encoding)
    running.callback(_close, encoder)
    return encoder


def _close(encoder: Encoder) -> None:
    with suppress(OSError):  # A full disk fails again on the last flush, and is already reported.
        encoder.close()


def _feed(
    frame: Frame, plan: Plan, drawer: Drawer, outputs: list[tuple[Draft, Encoder | None]]
) -> None:
    pixels = drawer.draw(frame)
    for draft, encoder in outputs:
        if draft.target.is_still and frame.number != _still_frame(plan, draft.target):
            continue
        with writing(draft.target.path):
            if encoder:
                encoder.add(pixels, plan.seconds(frame.number))
            else:
                drawer.save_vectors(frame, draft.path, draft.target.format, draft.stamp)


def _warnings(plan: Plan, drafts: Sequence[Draft], has_seen_life: bool) -> Iterator[str]:
    if not has_seen_life:
        start = plan.panels[0].timeline.start
        if box := plan.panels[0].run.boxes([start])[0]:
            yield f"no live cell is ever inside the plot range; the colony starts at {box}"
        else:
            yield f"the colony is empty: there are no live cells at generation {start:,}"
    if undrawable := missing_from_font("".join(panel.style.all_text for panel in plan.panels)):
        yield f"the font has no {undrawable!r}, so boxes are drawn instead"
    for draft in drafts:
        fastest = FASTEST_FPS.get(draft.target.format)
        if fastest and plan.fps > fastest:
            yield (
                f"{draft.target.path}: browsers cannot play this format above {fastest} fps, "
                f"so it plays every frame at {fastest} fps and lasts longer"
            )
