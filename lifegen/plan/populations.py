"""Counts a plan's populations, for its graphs and for a `.csv` output.

A graph of a short run has every generation. A long one is cut into stretches, and the graph shows
the least and the greatest population in each. One count to a stretch would not do: it can meet an
oscillator in the same phase every time, and draw a flat line.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from lifegen.plan.model import Panel, Plan, PopulationRange, Scene
from lifegen.plan.sources.base import FrameSource, Reader, Snapshot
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

Row = Sequence[int | str]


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


def share_graph_scale(panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
    """Return the panels with one scale for their small graphs, so that heights can be compared."""
    graphed = [panel for panel in panels if panel.style.has_graph_band]
    top = max((point.high for panel in graphed for point in panel.populations), default=0)
    return tuple(replace(panel, graph_top=top) for panel in panels)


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


def iterate_population_rows(plan: Plan) -> Iterator[Row]:
    """Yield a table's headings, and then a row for each generation shown. A pause adds no row.

    With several panels, each has a column, and also one for its generation if they are not all at
    the same. With one panel, each of its states has a column after the total, if there are several.
    """
    played = [scene for scene in plan.scenes[plan.locate(0)[0] :] if scene.panels]
    panels = max((len(scene.panels) for scene in played), default=1)
    are_apart = any(len({panel.timeline.start for panel in scene.panels}) > 1 for scene in played)
    states = 0
    if panels == 1:
        states = max((scene.panels[0].source.state_info.total for scene in played), default=2) - 1
    headings = _list_headings(panels, states, are_apart)
    yield headings
    rows = (row for scene in played for row in _iterate_scene_rows(scene, states, are_apart))
    for row, _ in groupby(rows):
        yield [*row, *(len(headings) - len(row)) * [""]]


def _list_headings(panels: int, states: int, are_apart: bool) -> list[str]:
    numbers = range(1, panels + 1)
    if are_apart:
        return [f"{word}_{number}" for number in numbers for word in ("generation", "population")]
    if panels > 1:
        return ["generation", *(f"population_{number}" for number in numbers)]
    by_state = [f"state_{state}" for state in range(1, states + 1)] if states > 1 else []
    return ["generation", "population", *by_state]


def _iterate_scene_rows(scene: Scene, states: int, are_apart: bool) -> Iterator[list[int]]:
    readers = [panel.source.open_reader(panel.timeline.last) for panel in scene.panels]
    shown = (map(panel.timeline.generation, range(scene.frames)) for panel in scene.panels)
    for generations, _ in groupby(zip(*shown, strict=True)):
        row: list[int] = []
        for generation, read in zip(generations, readers, strict=True):
            if are_apart or not row:
                row.append(generation)
            snapshot = read(generation)
            row += [snapshot.population, *_count_states(snapshot, states)]
        yield row


def _count_states(snapshot: Snapshot, states: int) -> list[int]:
    if states <= 1:
        return []
    counts: list[int] = snapshot.state_populations().tolist()
    return counts + (states - len(counts)) * [0]
