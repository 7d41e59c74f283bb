"""Gathers a plan's populations and series, for its graphs and for a `.csv` output.

A graph of a short run has every generation. A long one is cut into stretches, and the graph shows
the least and the greatest population in each. One count to a stretch would not do: it can meet an
oscillator in the same phase every time, and draw a flat line.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from lifegen.base.errors import InputError, Problem, quote_value
from lifegen.config.assets.series import Series
from lifegen.config.schema.style import Style
from lifegen.config.spec import PanelSpec
from lifegen.plan.model import GraphPoint, Panel, Plan, Scene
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
_LARGEST_PLOTTED = 1e300  # The distance between two larger numbers may be infinite.

Row = Sequence[float | str]


def check_series(spec: PanelSpec, source: FrameSource, timeline: Timeline) -> list[str]:
    """Refuse a series that ends too soon. Return a note for each that far outlasts the boards."""
    _, last = _find_graph_span(timeline, spec.style)
    needed = min(max(last, timeline.last) + 1, source.length or math.inf)
    problems, notes = [], []
    for series in spec.series:
        count = len(series.numbers)
        has = f"{quote_value(series.name)} has {count:,} number{'s' * (count != 1)}"
        if count < needed:
            cause = f"series: {has}, but needs {needed:,}, for generations 0 to {needed - 1:,}"
            problems.append(
                Problem(f"{cause}; add more, or give fewer `generations`", series.place)
            )
        elif source.length and count >= 2 * source.length:
            notes.append(f"the series {has}, and the first {source.length:,} go with the boards")
    if problems:
        raise InputError(*problems)
    return notes


def list_graph_points(
    timeline: Timeline, source: FrameSource, style: Style, series: Sequence[Series]
) -> tuple[GraphPoint, ...]:
    """Return the points of a graph, of the one of these series that the style picks, if any."""
    first, last = _find_graph_span(timeline, style)
    is_long = last - first > (_MOST_CHART_POINTS if style.is_chart else _MOST_GRAPH_POINTS)
    for each in series:
        if each.name == style.graph_series:
            return tuple(_measure_series(each, first, last, is_long))
    read = source.open_reader(last)
    if is_long:
        return tuple(_count_stretches(source, read, first, last))
    return tuple(_count_one(read, generation) for generation in range(first, last + 1))


def _find_graph_span(timeline: Timeline, style: Style) -> tuple[int, int]:
    """Return a graph's first and last generations. A still or a pause has all that led up to it."""
    if timeline.is_frozen:
        return 0, timeline.start
    return timeline.start, timeline.end - 1 if style.is_chart else timeline.last


def _measure_series(series: Series, first: int, last: int, is_long: bool) -> Iterator[GraphPoint]:
    """Yield a point for each generation, or for the two ends and each stretch between them."""
    numbers = np.where(np.abs(series.numbers) <= _LARGEST_PLOTTED, series.numbers, np.nan)
    edges = (
        spread_generations(first + 1, last, _STRETCHES) if is_long else range(first + 1, last + 1)
    )
    for start, stop in pairwise([first, *edges, last + 1]):
        stretch = numbers[min(start, len(numbers) - 1) : stop]
        low, high = float(np.fmin.reduce(stretch)), float(np.fmax.reduce(stretch))
        yield GraphPoint((start + stop - 1) // 2, low, high)


def share_graph_scale(panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
    """Return the panels with one scale for all small graphs of the same thing."""
    ends: dict[str, list[float]] = {}
    for panel in panels:
        points = panel.graph_points if panel.style.has_graph_band else ()
        numbers = [n for _, low, high in points for n in (low, high) if not math.isnan(n)]
        ends.setdefault(panel.style.graph_series, []).extend(
            [min(numbers), max(numbers)] if numbers else []
        )
    return tuple(replace(each, graph_reach=(*ends[each.style.graph_series],)) for each in panels)


def _count_one(read: Reader, generation: int) -> GraphPoint:
    population = read(generation).population
    return GraphPoint(generation, population, population)


def _count_stretches(
    source: FrameSource, read: Reader, first: int, last: int
) -> Iterator[GraphPoint]:
    """Yield the two ends exactly, and between them the range of a run in each stretch."""
    point = _count_one(read, first)
    yield point
    edges = spread_generations(first + 1, last, _STRETCHES)
    for number, (start, stop) in enumerate(pairwise(edges)):
        wanted = max(_USUAL_RUN, first + _OPENING_RUN - start)
        allowance = min(wanted, stop - start) * _USUAL_POPULATION  # of cells to count
        length = min(stop - start, wanted, max(_SHORTEST_RUN, allowance // max(1, int(point.high))))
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
        point = GraphPoint(start + len(counts) // 2, min(counts), max(counts))
        yield point
    yield _count_one(read, last)


def iterate_population_rows(plan: Plan) -> Iterator[Row]:
    """Yield a table's headings, and then a row for each generation shown. A pause adds no row.

    With several panels, each has a column, and also one for its generation if they are not all at
    the same. With one panel, each of its states has a column after the total, if there are several.
    The series come last.
    """
    played = [scene for scene in plan.scenes[plan.locate(0)[0] :] if scene.panels]
    count = max((len(scene.panels) for scene in played), default=1)
    are_apart = any(len({panel.timeline.start for panel in scene.panels}) > 1 for scene in played)
    suffixes = [f"_{number}" for number in range(1, count + 1)] if count > 1 else [""]
    states = {n for scene in played for n in scene.panels[0].source.state_info.states[1:]}
    by_state = sorted(states) if count == 1 and states - {1} else []
    words = ["generation", "population"] if are_apart else ["population"]
    headings = [
        *([] if are_apart else ["generation"]),
        *(word + suffix for suffix in suffixes for word in words),
        *(f"state_{state}" for state in by_state),
        *dict.fromkeys(
            series.name + suffix
            for scene in played
            for panel, suffix in zip(scene.panels, suffixes, strict=False)
            for series in panel.series
        ),
    ]
    yield headings
    records = (each for scene in played for each in _iterate_records(scene, suffixes, by_state))
    rows = ([record.get(heading, "") for heading in headings] for record in records)
    yield from (row for row, _ in groupby(rows))


def _iterate_records(
    scene: Scene, suffixes: list[str], states: list[int]
) -> Iterator[dict[str, float]]:
    """Yield the numbers of each generation that a scene shows, under their headings."""
    readers = [panel.source.open_reader(panel.timeline.last) for panel in scene.panels]
    shown = (map(panel.timeline.generation, range(scene.frames)) for panel in scene.panels)
    for generations, _ in groupby(zip(*shown, strict=True)):
        record: dict[str, float] = {"generation": generations[0]}
        for panel, generation, read, suffix in zip(
            scene.panels, generations, readers, suffixes, strict=False
        ):
            snapshot = read(generation)
            record["generation" + suffix] = generation
            record["population" + suffix] = snapshot.population
            if states:
                own_states = panel.source.state_info.states[1:]
                counts = dict(zip(own_states, snapshot.state_populations().tolist(), strict=False))
                record |= {f"state_{state}": counts.get(state, 0) for state in states}
            for series in panel.series:
                if not math.isnan(number := series.number_at(generation)):
                    record[series.name + suffix] = number
        yield record
