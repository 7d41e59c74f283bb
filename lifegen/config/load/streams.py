"""Works out how many boards a config needs from each iterable under `boards`, and takes them.

This is the only time that the user's own generator runs, so it waits until the config is known to
have no other mistake.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from lifegen.base.errors import Place
from lifegen.boards.streams import BoardStream
from lifegen.config.schema.pace import Pace, mean_speed
from lifegen.config.spec import FilmSpec, PanelSpec
from lifegen.config.timing import FilmClock


class _Position(NamedTuple):
    """Says how far a panel has got. The generation is infinite if the config does not fix it."""

    stream: BoardStream | None
    generation: float


def has_streams(film: FilmSpec) -> bool:
    return any(isinstance(boards, BoardStream) for boards in film.boards)


def take_boards(film: FilmSpec) -> None:
    """Take from each iterable all the boards that will be shown."""
    lengths: dict[BoardStream, float] = {}
    for stream, length in _list_needs(film):
        lengths[stream] = max(lengths.get(stream, 0), length)
    place = Place(film.source)
    for stream, length in lengths.items():
        stream.take(None if math.isinf(length) else int(length), place)


def _list_needs(film: FilmSpec) -> Iterator[tuple[BoardStream, float]]:
    """Yield the stream of each panel of each scene, and how many of its boards the panel needs."""
    clock = FilmClock(film.fps or film.scenes[0].timing.own.fps)
    positions: list[_Position] = []
    for scene in film.scenes:
        if not scene.panels:
            continue
        timing = scene.timing
        pace = clock.pace_for(timing)
        covered = _count_generations(pace, clock.fps)
        clock.end_at_speed(timing, _find_final_speed(pace, clock.fps))  # The next may carry it on.
        starts = list(_find_starts(scene.panels, positions))
        positions = [_Position(stream, start + covered) for stream, start in starts]
        for panel, (stream, start) in zip(scene.panels, starts, strict=True):
            shown = max(1, covered)  # A pause covers no generation, but shows one.
            ahead = 1 if panel.style.color_by == "fate" else 0  # Fates need the next board.
            if stream:
                yield stream, start + shown + ahead


def _find_final_speed(pace: Pace, fps: Fraction) -> Fraction:
    """Return the speed at a scene's end. Without one, a frame has one board, or `step` of them."""
    speed = pace.final_speed(fps)
    return (pace.step or 1) * fps if speed is None else speed


def _find_starts(panels: tuple[PanelSpec, ...], before: list[_Position]) -> Iterator[_Position]:
    """Yield where each panel starts, given where those of the scene before ended."""
    for panel in panels:
        if panel.continues is None:
            position = _Position(panel.boards if isinstance(panel.boards, BoardStream) else None, 0)
        else:
            position = before[panel.continues]
        yield position if panel.start is None else position._replace(generation=panel.start)


def _count_generations(pace: Pace, fps: Fraction) -> float:
    """Return how many generations a scene covers at most. A `duration` alone has one a frame."""
    if pace.generations:
        return pace.generations
    if not pace.duration:
        return math.inf
    # The duration is rounded to whole frames, which may make it longer.
    seconds = max(pace.duration, (pace.frames(fps) or 0) / fps)
    return math.ceil(seconds * (fps if pace.speed is None else mean_speed(pace.speed)))
