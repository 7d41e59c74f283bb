"""`max_size`: giving up what is least noticed first, until a file fits."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lifegen.base.errors import RenderError
from lifegen.base.files import reporting_write_errors
from lifegen.base.units import format_bytes
from lifegen.config.schema.output import Output
from lifegen.encode.ffmpeg import measure_sound
from lifegen.pipeline.recording import Draft
from lifegen.plan.model import Plan

_FEWER_SHADES = 2  # one step between ink and paper still rounds off an edge
_COARSEST = 22
_FAIR_SCALE = 0.45
_SMALLEST_SIDE = 96
_AIM = 0.95  # of the budget, as the estimates are rough
_ROOM_TO_SPARE = 0.8
_SOUND_SHARE = 0.5  # of the budget, which the sound keeps while the picture can still shrink
_LEAST_SOUND_KBPS = 8


class QualityReduction(NamedTuple):
    shades: int | None = None
    crf_offset: int = 0
    scale: float = 1.0
    stride: int = 1
    sound_kbps: int | None = None


class Fitted(NamedTuple):
    """Holds the plan that a draft was last recorded from, and notes on what was given up."""

    plan: Plan
    notes: list[str]


def fit_to_budget(
    output: Output, draft: Draft, plan: Plan, redo: Callable[[QualityReduction], Plan]
) -> Fitted:
    """Record again until the draft fits, and say what was traded."""
    budget = output.max_size
    if budget is None or (size := _size_of(draft)) <= budget:
        return Fitted(plan, [])
    trade = QualityReduction()
    smallest = size
    while size > budget:
        options = _cheaper(trade, _AIM * budget / size, draft, plan)
        if output.audio and draft.target.format.is_video:
            options = _add_sound_trades(options, trade, budget, draft)
        cheaper = next(options, None)
        if not cheaper:
            raise RenderError(
                f"{draft.target.path} cannot be made to fit max_size, {format_bytes(budget)}: "
                f"the smallest it can get is {format_bytes(smallest)}"
            )
        trade = cheaper
        recorded = redo(trade)
        size = _size_of(draft)
        smallest = min(smallest, size)
    if trade.scale < 1 and size < _ROOM_TO_SPARE * budget:
        # Frames can be dropped only in large steps, which may have bought some pixels back.
        larger = trade._replace(scale=min(1.0, trade.scale * (_AIM * budget / size) ** 0.7))
        recorded = redo(larger)
        if _size_of(draft) <= budget:
            trade = larger
        else:
            recorded = redo(trade)
    sizes = f"{format_bytes(_size_of(draft))}, within {format_bytes(budget)}"
    note = f"{draft.target.path} is {sizes}, with {', '.join(_in_words(trade, plan))}"
    return Fitted(recorded, [note])


def _size_of(draft: Draft) -> int:
    files = draft.path.iterdir() if draft.target.is_sequence else [draft.path]
    return max(file.stat().st_size for file in files)


def _cheaper(
    trade: QualityReduction, share: float, draft: Draft, plan: Plan
) -> Iterator[QualityReduction]:
    """The next things to try, best first, for a file that must shrink to `share` of its size."""
    if draft.target.format.is_vector:
        return
    if draft.target.format.is_video:
        if trade.crf_offset < _COARSEST:  # About 9 more halves the size of such plain pictures.
            more = max(2, math.ceil(-9 * math.log2(share)))
            yield trade._replace(crf_offset=min(_COARSEST, trade.crf_offset + more))
    elif trade.shades is None:
        yield trade._replace(shades=_shades_for(share, plan))
    least = min(1.0, _SMALLEST_SIDE / max(plan.width, plan.height))
    wanted = trade.scale * min(0.92, share**0.8)
    if trade.scale > max(_FAIR_SCALE, least):
        yield trade._replace(scale=max(wanted, _FAIR_SCALE, least))
    strides = [n for n in plan.possible_strides() if n > trade.stride and not draft.target.is_still]
    if strides:
        enough = (n for n in strides if n >= trade.stride / share)
        yield trade._replace(stride=next(enough, strides[-1]))
    if trade.scale > least:
        yield trade._replace(scale=max(wanted, least), shades=trade.shades and max(trade.shades, 4))


def _add_sound_trades(
    picture_trades: Iterator[QualityReduction], trade: QualityReduction, budget: int, draft: Draft
) -> Iterator[QualityReduction]:
    """Yield the picture's trades, with a lower bitrate for the sound before and after them."""
    with reporting_write_errors(draft.target.path):
        sound_size = measure_sound(draft.path).size
    room = _AIM * budget - (_size_of(draft) - sound_size)  # what the picture leaves
    yield from _shrink_sound(trade, max(room, _SOUND_SHARE * budget) / sound_size, draft)
    yield from picture_trades
    yield from _shrink_sound(trade, room / sound_size, draft)


def _shrink_sound(
    trade: QualityReduction, share: float, draft: Draft
) -> Iterator[QualityReduction]:
    """Yield the trade that takes the sound to `share` of its size, if that lowers its bitrate."""
    kbps = trade.sound_kbps or draft.target.format.sound_kbps or 0
    if share < 1 and kbps > _LEAST_SOUND_KBPS:
        # Each try records the whole film, so no step is very small.
        yield trade._replace(sound_kbps=max(_LEAST_SOUND_KBPS, int(kbps * min(share, 0.85))))


def _shades_for(share: float, plan: Plan) -> int:
    if any(panel.is_shaded for panel in plan.panels):
        return 4  # Without shades between ink and paper, cells smaller than a pixel would vanish.
    return _FEWER_SHADES if share > 0.6 else 1


def _in_words(trade: QualityReduction, plan: Plan) -> Iterator[str]:
    if trade.shades:
        yield "fewer colours"
    if trade.crf_offset:
        yield "a lower bitrate"
    if trade.sound_kbps:
        yield f"a lower bitrate for the sound ({trade.sound_kbps} kbit/s)"
    if trade.scale < 1:
        yield f"a smaller picture ({trade.scale:.0%} of its size)"
    if trade.stride > 1:
        fps = float(plan.fps / trade.stride)
        yield f"a lower frame rate (one frame in {trade.stride}, at {fps:.3g} fps)"
