"""Counts the populations that a graph shows.

A short run is counted at every generation. A long one is cut into stretches, and the graph shows
the least and the greatest population in each. One count to a stretch would not do: it can meet an
oscillator in the same phase every time, and draw a flat line.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lifegen.plan.sources.base import FrameSource, Reader
from lifegen.plan.timing.timeline import Timeline, spread_generations

_MOST_GRAPH_POINTS = 1200
_MOST_CHART_POINTS = 6000
_STRETCHES = 400
# The generations in a row that are counted:
_USUAL_RUN = 64  # in each stretch, which covers the periods of most oscillators and guns
_OPENING_RUN = 6000  # at the start, where most patterns do all that they will do
_SHORTEST_RUN = 4
_USUAL_POPULATION = 2000  # A larger colony gets shorter runs, so that it takes no longer.
_GOLDEN_RATIO = 0.618034


class PopulationRange(NamedTuple):
    """Holds the least and the greatest population at, or around, one generation."""

    generation: int
    low: int
    high: int


def count_populations(
    timeline: Timeline, source: FrameSource, is_chart: bool
) -> tuple[PopulationRange, ...]:
    """Return the points of a graph. For a still or a pause, they cover all that led up to it."""
    first, last = timeline.start, timeline.end - 1 if is_chart else timeline.last
    if timeline.is_frozen:
        first, last = 0, timeline.start
    read = source.open_reader(last)
    if last - first <= (_MOST_CHART_POINTS if is_chart else _MOST_GRAPH_POINTS):
        return tuple(_count_one(read, generation) for generation in range(first, last + 1))
    return tuple(_count_stretches(source, read, first, last))


def _count_one(read: Reader, generation: int) -> PopulationRange:
    population = read(generation).population
    return PopulationRange(generation, population, population)


def _count_stretches(
    source: FrameSource, read: Reader, first: int, last: int
) -> Iterator[PopulationRange]:
    """Yield the two ends exactly, and between them the range of a run in each stretch."""
    point = _count_one(read, first)
    yield point
    edges = spread_generations(first + 1, last, _STRETCHES)
    for number, (start, stop) in enumerate(pairwise(edges)):
        wanted = max(_USUAL_RUN, first + _OPENING_RUN - start)
        allowance = min(wanted, stop - start) * _USUAL_POPULATION  # of cells to count
        length = min(stop - start, wanted, max(_SHORTEST_RUN, allowance // max(1, point.high)))
        is_sampled = length < stop - start
        # Runs that were evenly spaced could all see the same part of a longer period.
        start += int((stop - start - length) * (number * _GOLDEN_RATIO % 1))
        run = range(start, start + length)
        counts: list[int] = []
        every_generation = (read(generation).population for generation in run)
        for population in source.count_run(read, run) if is_sampled else every_generation:
            counts.append(population)
            allowance -= population
            if allowance < 0 and len(counts) >= _SHORTEST_RUN:
                break
        point = PopulationRange(start + len(counts) // 2, min(counts), max(counts))
        yield point
    yield _count_one(read, last)
