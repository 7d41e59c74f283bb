"""One pass over a plan, feeding any number of outputs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from lifegen.config.output import Target
from lifegen.direct.plan import Plan
from lifegen.direct.scenes import Scene, scenes
from lifegen.draw.stage import Stage
from lifegen.encode.encoder import FASTEST_FPS, Encoder, Order
from lifegen.encode.formats import VECTORS, start_encoder
from lifegen.files import discard, writing
from lifegen.progress import Progress


class Take(NamedTuple):
    """A target, the draft that it is written to, and any quality given up for size."""

    target: Target
    draft: Path
    stamp: str
    shades: int | None = None
    coarseness: int = 0


def record(plan: Plan, takes: Sequence[Take], plays: int, progress: Progress | None) -> list[str]:
    """Write the drafts, and give any warnings."""
    stage, has_seen_life = Stage(plan), False
    frames = _frames_for(plan, [take.target for take in takes])
    with ExitStack() as running:
        encoders = [_start(take, plan, stage, plays, running) for take in takes]
        for done, scene in enumerate(scenes(plan, frames), 1):
            _feed(scene, plan, stage, zip(takes, encoders, strict=True))
            has_seen_life = has_seen_life or bool(scene.counts.any())
            if progress:
                progress(done, len(frames))
        for take, encoder in zip(takes, encoders, strict=True):
            if encoder:
                with writing(take.target.path):
                    encoder.finish()
    return list(_warnings(plan, stage, takes, has_seen_life))


def _still_frame(plan: Plan, target: Target) -> int:
    return plan.poster if target.is_poster else 0


def _frames_for(plan: Plan, targets: list[Target]) -> Sequence[int]:
    if all(target.is_still for target in targets):
        return sorted({_still_frame(plan, target) for target in targets})
    return range(plan.timeline.frames)


def _start(take: Take, plan: Plan, stage: Stage, plays: int, running: ExitStack) -> Encoder | None:
    if take.target.format in VECTORS:
        return None
    discard(take.draft)
    order = Order(
        path=take.draft,
        width=plan.layout.width,
        height=plan.layout.height,
        fps=plan.timeline.fps,
        plays=plays,
        is_opaque=plan.style.is_opaque,
        is_bold=plan.is_bold,
        stamp=take.stamp,
        ramps=stage.look.ramps(plan.is_shaded),
        shades=take.shades,
        coarseness=take.coarseness,
    )
    with writing(take.target.path):
        encoder = start_encoder(
            "sequence" if take.target.is_sequence else take.target.format, order
        )
    running.callback(_close, encoder)
    return encoder


def _close(encoder: Encoder) -> None:
    with suppress(OSError):  # A full disk fails again on the last flush, and is already reported.
        encoder.close()


def _feed(
    scene: Scene, plan: Plan, stage: Stage, outputs: Iterator[tuple[Take, Encoder | None]]
) -> None:
    pixels, seconds = stage.draw(scene), plan.timeline.seconds(scene.frame)
    for take, encoder in outputs:
        if take.target.is_still and scene.frame != _still_frame(plan, take.target):
            continue
        with writing(take.target.path):
            if encoder:
                encoder.add(pixels, seconds)
            else:
                stage.save_vectors(scene, take.draft, take.target.format, take.stamp)


def _warnings(
    plan: Plan, stage: Stage, takes: Sequence[Take], has_seen_life: bool
) -> Iterator[str]:
    if not has_seen_life:
        start = plan.timeline.start
        if box := plan.run.boxes([start])[0]:
            yield f"no live cell is ever inside the plot range; the colony starts at {box}"
        else:
            yield f"the colony is empty: there are no live cells at generation {start:,}"
    if stage.undrawable:
        yield f"the font has no {stage.undrawable!r}, so boxes are drawn instead"
    for take in takes:
        if plan.timeline.fps > FASTEST_FPS.get(take.target.format, plan.timeline.fps):
            fastest = FASTEST_FPS[take.target.format]
            yield (
                f"{take.target.path}: browsers cannot play this format above {fastest} fps, "
                f"so it plays every frame at {fastest} fps and lasts longer"
            )
