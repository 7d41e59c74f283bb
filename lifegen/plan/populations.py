"""Lists the populations of the generations that a plan shows, as the rows of a table.

They are the contents of a `.csv` output.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from lifegen.plan.model import Plan, Scene
from lifegen.plan.sources.base import Snapshot

Row = Sequence[int | str]


def iterate_population_rows(plan: Plan) -> Iterator[Row]:
    """Yield the headings, and then a row for each generation in turn. A pause adds no row.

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
