"""One pass over a plan, feeding any number of outputs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from lifegen.base.files import discard, writing
from lifegen.base.progress import Progress
from lifegen.config.schema.output import Target
from lifegen.draw.figure import Drawer
from lifegen.encode.encoder import FASTEST_FPS, Encoder, Encoding
from lifegen.encode.formats import VECTORS, start_encoder
from lifegen.plan.plan import Plan
from lifegen.sample.frames import Raster, rasters


class Draft(NamedTuple):
    """A target, the draft that it is written to, and any quality given up for size."""

    target: Target
    path: Path
    stamp: str
    shades: int | None = None
    coarseness: int = 0


def record(plan: Plan, drafts: Sequence[Draft], plays: int, progress: Progress | None) -> list[str]:
    """Write the drafts, and give any warnings."""
    drawer, has_seen_life = Drawer(plan), False
    frames = _frames_for(plan, [draft.target for draft in drafts])
    with ExitStack() as running:
        encoders = [_start(draft, plan, drawer, plays, running) for draft in drafts]
        for done, raster in enumerate(rasters(plan, frames), 1):
            _feed(raster, plan, drawer, zip(drafts, encoders, strict=True))
            has_seen_life = has_seen_life or bool(raster.counts.any())
            if progress:
                progress(done, len(frames))
        for draft, encoder in zip(drafts, encoders, strict=True):
            if encoder:
                with writing(draft.target.path):
                    encoder.finish()
    return list(_warnings(plan, drawer, drafts, has_seen_life))


def _still_frame(plan: Plan, target: Target) -> int:
    return plan.poster if target.is_poster else 0


def _frames_for(plan: Plan, targets: list[Target]) -> Sequence[int]:
    if all(target.is_still for target in targets):
        return sorted({_still_frame(plan, target) for target in targets})
    return range(plan.timeline.frames)


def _start(
    draft: Draft, plan: Plan, drawer: Drawer, plays: int, running: ExitStack
) -> Encoder | None:
    if draft.target.format in VECTORS:
        return None
    discard(draft.path)
    encoding = Encoding(
        path=draft.path,
        width=plan.layout.width,
        height=plan.layout.height,
        fps=plan.timeline.fps,
        plays=plays,
        is_opaque=plan.style.is_opaque,
        is_bold=plan.is_bold,
        stamp=draft.stamp,
        ramps=drawer.colours.ramps(plan.is_shaded),
        shades=draft.shades,
        coarseness=draft.coarseness,
    )
    with writing(draft.target.path):
        encoder = start_encoder(
            "sequence" if draft.target.is_sequence else draft.target.format, encoding
        )
    running.callback(_close, encoder)
    return encoder


def _close(encoder: Encoder) -> None:
    with suppress(OSError):  # A full disk fails again on the last flush, and is already reported.
        encoder.close()


def _feed(
    raster: Raster, plan: Plan, drawer: Drawer, outputs: Iterator[tuple[Draft, Encoder | None]]
) -> None:
    pixels, seconds = drawer.draw(raster), plan.timeline.seconds(raster.frame)
    for draft, encoder in outputs:
        if draft.target.is_still and raster.frame != _still_frame(plan, draft.target):
            continue
        with writing(draft.target.path):
            if encoder:
                encoder.add(pixels, seconds)
            else:
                drawer.save_vectors(raster, draft.path, draft.target.format, draft.stamp)


def _warnings(
    plan: Plan, drawer: Drawer, drafts: Sequence[Draft], has_seen_life: bool
) -> Iterator[str]:
    if not has_seen_life:
        start = plan.timeline.start
        if box := plan.run.boxes([start])[0]:
            yield f"no live cell is ever inside the plot range; the colony starts at {box}"
        else:
            yield f"the colony is empty: there are no live cells at generation {start:,}"
    if drawer.undrawable:
        yield f"the font has no {drawer.undrawable!r}, so boxes are drawn instead"
    for draft in drafts:
        if plan.timeline.fps > FASTEST_FPS.get(draft.target.format, plan.timeline.fps):
            fastest = FASTEST_FPS[draft.target.format]
            yield (
                f"{draft.target.path}: browsers cannot play this format above {fastest} fps, "
                f"so it plays every frame at {fastest} fps and lasts longer"
            )
