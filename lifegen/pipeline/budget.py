"""Makes an output fit its budget, `max_size`, by recording it again at lower and lower quality.

What is least noticed is given up first: colours or bitrate, then some of the picture's size, then
frames, and then the rest of its size. Any sound loses some bitrate before all of those, and more
after.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lifegen.base.errors import RenderError
from lifegen.base.units import format_bytes
from lifegen.base.writing import reporting_write_errors
from lifegen.encode.sound import measure_sound_size
from lifegen.pipeline.recording import DraftFile, QualityReduction
from lifegen.plan.model import Plan

# Steps in a gradient, from a background to a colour.
_STEPS_FOR_SMOOTH_EDGES = 2  # One shade between the two still rounds off an edge.
_STEPS_FOR_TINY_CELLS = 4  # Without shades, cells smaller than a pixel would vanish.

_LARGEST_CRF_OFFSET = 22
_LEAST_CRF_STEP = 2
_CRF_TO_HALVE_SIZE = 9  # roughly, for such plain pictures

_LEAST_SCALE_WITH_ALL_FRAMES = 0.45  # Frames are dropped before the picture gets any smaller.
_SMALLEST_SIDE = 96  # pixels, for the picture's longer side
_LEAST_SOUND_KBPS = 8

# Each try records the whole film, so a step multiplies by at most these.
_GENTLEST_SCALE_STEP = 0.92
_GENTLEST_SOUND_STEP = 0.85

# To multiply a file's size by some factor, its scale is multiplied by this power of the factor.
_SHRINKING_EXPONENT = 0.8
_ENLARGING_EXPONENT = 0.7

# Shares of the budget:
_AIM = 0.95  # what a try aims at, as the estimates are rough
_ENLARGE_BELOW = 0.8
_SOUND_SHARE = 0.5  # what the sound keeps while the picture can still shrink


class FittedPlan(NamedTuple):
    """Holds the plan that a draft was last recorded from, and notes on what was given up."""

    plan: Plan
    notes: list[str]


def fit_to_budget(
    budget: int | None,
    draft: DraftFile,
    plan: Plan,
    record_again: Callable[[QualityReduction], Plan],
) -> FittedPlan:
    """Record a draft again until it fits a budget in bytes, or raise a RenderError."""
    if budget is None or draft.target.ignores_budget:
        return FittedPlan(plan, [])
    size = _measure_size(draft)
    if size <= budget:
        return FittedPlan(plan, [])
    reduction = QualityReduction()
    smallest = size
    while size > budget:
        options = _propose_picture_reductions(reduction, _AIM * budget / size, draft, plan)
        if plan.soundtrack and draft.target.format.is_video:
            options = _add_sound_reductions(options, reduction, budget, draft)
        best_option = next(options, None)
        if not best_option:
            raise RenderError(
                f"{draft.target.path} cannot be made to fit max_size, {format_bytes(budget)}: "
                f"the smallest it can get is {format_bytes(smallest)}"
            )
        reduction = best_option
        recorded = record_again(reduction)
        size = _measure_size(draft)
        smallest = min(smallest, size)
    if reduction.scale < 1 and size < _ENLARGE_BELOW * budget:
        # Frames can be dropped only in large steps, which may have left room for more pixels.
        growth = (_AIM * budget / size) ** _ENLARGING_EXPONENT
        larger = reduction._replace(scale=min(1.0, reduction.scale * growth))
        recorded = record_again(larger)
        if _measure_size(draft) <= budget:
            reduction = larger
        else:
            recorded = record_again(reduction)
    sizes = f"{format_bytes(_measure_size(draft))}, within {format_bytes(budget)}"
    losses = ", ".join(_describe_reduction(reduction, plan))
    return FittedPlan(recorded, [f"{draft.target.path} is {sizes}, with {losses}"])


def _measure_size(draft: DraftFile) -> int:
    """Return a draft's size in bytes. For a sequence of files, that is the size of the largest."""
    files = draft.path.iterdir() if draft.target.is_sequence else [draft.path]
    return max(file.stat().st_size for file in files)


def _propose_picture_reductions(
    current: QualityReduction, share: float, draft: DraftFile, plan: Plan
) -> Iterator[QualityReduction]:
    """Yield the next things to try, best first, to shrink a file to `share` of its size."""
    format = draft.target.format
    if format.is_vector or format.is_text:
        return
    if format.is_video:
        if current.crf_offset < _LARGEST_CRF_OFFSET and not format.is_for_editing:
            step = max(_LEAST_CRF_STEP, math.ceil(-_CRF_TO_HALVE_SIZE * math.log2(share)))
            yield current._replace(crf_offset=min(_LARGEST_CRF_OFFSET, current.crf_offset + step))
    elif current.gradient_steps is None:
        yield current._replace(gradient_steps=_choose_gradient_steps(share, plan))

    least_scale = min(1.0, _SMALLEST_SIDE / max(plan.width, plan.height))
    wanted_scale = current.scale * min(_GENTLEST_SCALE_STEP, share**_SHRINKING_EXPONENT)
    least_with_all_frames = max(_LEAST_SCALE_WITH_ALL_FRAMES, least_scale)
    if current.scale > least_with_all_frames:
        yield current._replace(scale=max(wanted_scale, least_with_all_frames))

    strides = [stride for stride in plan.possible_strides() if stride > current.stride]
    if strides and not format.is_still:  # Each file of a sequence has the whole budget.
        long_enough = (stride for stride in strides if stride >= current.stride / share)
        yield current._replace(stride=next(long_enough, strides[-1]))

    if current.scale > least_scale:
        steps = current.gradient_steps
        if steps:
            steps = max(steps, _STEPS_FOR_TINY_CELLS)
        yield current._replace(scale=max(wanted_scale, least_scale), gradient_steps=steps)


def _add_sound_reductions(
    picture_options: Iterator[QualityReduction],
    current: QualityReduction,
    budget: int,
    draft: DraftFile,
) -> Iterator[QualityReduction]:
    """Yield the picture's options, with a lower bitrate for the sound before and after them."""
    with reporting_write_errors(draft.target.path):
        sound_size = measure_sound_size(draft.path)
    picture_size = _measure_size(draft) - sound_size
    room = _AIM * budget - picture_size
    yield from _propose_sound_reduction(
        current, max(room, _SOUND_SHARE * budget) / sound_size, draft
    )
    yield from picture_options
    yield from _propose_sound_reduction(current, room / sound_size, draft)


def _propose_sound_reduction(
    current: QualityReduction, share: float, draft: DraftFile
) -> Iterator[QualityReduction]:
    """Yield the option that takes the sound to `share` of its size, if that lowers its bitrate."""
    kbps = current.sound_kbps or draft.target.format.sound_kbps or 0
    if share < 1 and kbps > _LEAST_SOUND_KBPS:
        wanted_kbps = int(kbps * min(share, _GENTLEST_SOUND_STEP))
        yield current._replace(sound_kbps=max(_LEAST_SOUND_KBPS, wanted_kbps))


def _choose_gradient_steps(share: float, plan: Plan) -> int:
    """Return the steps to keep in a gradient, to shrink an image to `share` of its size."""
    if any(panel.is_shaded for panel in plan.panels):
        return _STEPS_FOR_TINY_CELLS
    is_nearly_small_enough = share > 0.6
    return _STEPS_FOR_SMOOTH_EDGES if is_nearly_small_enough else 1


def _describe_reduction(reduction: QualityReduction, plan: Plan) -> Iterator[str]:
    """Yield a phrase for each thing that was given up."""
    if reduction.gradient_steps:
        yield "fewer colours"
    if reduction.crf_offset:
        yield "a lower bitrate"
    if reduction.sound_kbps:
        yield f"a lower bitrate for the sound ({reduction.sound_kbps} kbit/s)"
    if reduction.scale < 1:
        yield f"a smaller picture ({reduction.scale:.0%} of its size)"
    if reduction.stride > 1:
        fps = float(plan.fps / reduction.stride)
        yield f"a lower frame rate (one frame in {reduction.stride}, at {fps:.3g} fps)"
