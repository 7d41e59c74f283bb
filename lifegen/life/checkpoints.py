"""Defines `CHECKPOINTS`, which keeps a colony's cells at generations that have been reached.

Life cannot run backwards, so `simulation.py` starts each run from the latest checkpoint before it.
A render needs only one for each segment. The preview gives an allowance of memory for more, so that
it can go back to any time quickly.
"""

import threading
import time
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from lifegen.life.colony import Body, body_of, rule_of
from lifegen.life.quadtree import Quadtree
from lifegen.life.universe import Universe

if TYPE_CHECKING:
    from lifegen.life.simulation import Segment

_MOST_CELLS = 2_000_000  # in the checkpoint of a segment's start
_LEAST_SECONDS_BETWEEN = 0.02  # of simulation
_MOST_SHARE_OF_TIME = 0.25  # that saving may add to a run
_BYTES_PER_CELL = 17
_BYTES_PER_CHECKPOINT = 1000  # whatever its cells
_MOST_CHECKPOINTS = 2000  # Choosing one to drop takes a look at all of a colony's.


class Checkpoint(NamedTuple):
    generation: int
    body: Body


class CheckpointCache:
    """Keeps each segment's latest starting point, and as many others as `allowance` bytes hold."""

    def __init__(self) -> None:
        self.allowance = 0
        self._latest: WeakKeyDictionary[Segment, Checkpoint] = WeakKeyDictionary()
        # The others are filed by a segment's contents, so they serve a config that is loaded anew.
        # The segment that was used last comes last.
        self._kept: dict[object, dict[int, Body]] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def find(self, segment: "Segment", generation: int) -> Checkpoint | None:
        """Return a segment's latest checkpoint that is not after a generation, if there is one."""
        found = [latest] if (latest := self._latest.get(segment)) else []
        if self.allowance:
            key = _describe_contents(segment)
            with self._lock:
                bodies = self._kept.get(key, {})
                if reached := max((n for n in bodies if n <= generation), default=None):
                    found.append(Checkpoint(reached, bodies[reached]))
        usable = (each for each in found if each.generation <= generation)
        return max(usable, key=lambda each: each.generation, default=None)

    def save_start(self, segment: "Segment", universe: Universe) -> None:
        """Save the generation at which a run begins, as the next run often begins near it."""
        if universe.generation > segment.first_generation and universe.population <= _MOST_CELLS:
            self._latest[segment] = checkpoint = Checkpoint(universe.generation, universe.body())
            self._keep(segment, checkpoint)

    def save_progress(self, segment: "Segment", universe: Universe) -> None:
        """Save a generation that a run has reached, if the allowance has room for it."""
        if _BYTES_PER_CELL * universe.population <= self.allowance // 2:
            self._keep(segment, Checkpoint(universe.generation, universe.body()))

    def _keep(self, segment: "Segment", checkpoint: Checkpoint) -> None:
        if not self.allowance:
            return
        key = _describe_contents(segment)
        with self._lock:
            bodies = self._kept[key] = self._kept.pop(key, {})
            if checkpoint.generation not in bodies:
                bodies[checkpoint.generation] = checkpoint.body
                self._bytes += _count_bytes(checkpoint.body)
            if len(bodies) > _MOST_CHECKPOINTS:
                self._drop_one(key)
            while self._bytes > self.allowance:
                self._drop_one(next(iter(self._kept)))

    def _drop_one(self, key: object) -> None:
        """Drop the checkpoint of a segment that leaves the shortest gap behind."""
        bodies = self._kept[key]
        generations = sorted(bodies)
        gaps = [later - earlier for earlier, later in pairwise([0, *generations])]
        self._bytes -= _count_bytes(bodies.pop(generations[gaps.index(min(gaps))]))
        if not bodies:
            del self._kept[key]


CHECKPOINTS = CheckpointCache()


@dataclass
class ProgressSaver:
    """Saves checkpoints as a universe runs, but not so often that it slows the run much."""

    segment: "Segment"
    _seconds_to_next: float = field(default=_LEAST_SECONDS_BETWEEN, init=False)

    def __call__(self, universe: Universe, seconds: float) -> None:
        """Take note that the universe has run for so many more seconds."""
        self._seconds_to_next -= seconds
        if self._seconds_to_next <= 0:
            started = time.perf_counter()
            CHECKPOINTS.save_progress(self.segment, universe)
            cost = time.perf_counter() - started
            self._seconds_to_next = max(_LEAST_SECONDS_BETWEEN, cost / _MOST_SHARE_OF_TIME)


def _describe_contents(segment: "Segment") -> object:
    """Return a key that is equal for two segments that have the same future."""
    rule = rule_of(segment.colony)
    # A rule with an overlay, for colours or history, has the name of the plain rule.
    overlay = type(rule.transition), rule.transition.states
    return rule.definition, overlay, segment.first_generation, body_of(segment.colony).digest


def _count_bytes(body: Body) -> int:
    if isinstance(body, Quadtree):
        return _BYTES_PER_CHECKPOINT + body.quadrants.nbytes + body.populations.nbytes
    return _BYTES_PER_CHECKPOINT + _BYTES_PER_CELL * body.population
