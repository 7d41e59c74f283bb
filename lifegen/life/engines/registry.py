"""Says which engines can run which rules, and starts them by name.

There are three names but five classes, because the rule also matters:

    SPARSE     `SparseEngine` for two states on the 3×3 block, or else `StateEngine`
    TILES      `TileEngine` if the rule `fits_in_bits`, or else `CompiledStateEngine`
    HASHLIFE   `HashLifeEngine`

Only the last two names need Numba. That takes over half a second to load, so their modules are
imported only when an engine is started.
"""

import sys
from functools import cache

from lifegen.base.kernel_cache import is_compiled, start_compiling_ahead
from lifegen.life.cells import Cells
from lifegen.life.colony import Body
from lifegen.life.engines import Engine
from lifegen.life.engines.sparse import SparseEngine
from lifegen.life.engines.states.engine import StateEngine
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import CountingTransition
from lifegen.rules.trees import can_tabulate

SPARSE = "sparse"
TILES = "tiles"
HASHLIFE = "hashlife"

# The modules that `start_engine` imports for `TILES`.
_BIT_TILES_MODULE = "lifegen.life.engines.tiles.engine"
_STATE_TILES_MODULE = "lifegen.life.engines.states.compiled"


def fits_in_bits(rule: Rule) -> bool:
    """Return whether a rule's tiles can have a bit for each cell, rather than a byte."""
    return rule.is_binary_3x3 and (not rule.topology or rule.topology.is_plane_or_torus)


def can_leap(rule: Rule) -> bool:
    """Return whether HashLife can run a rule, and so leap over many generations at once.

    Its quadtree has no edges to join, and cannot tell odd generations from even.
    """
    return rule.is_binary_3x3 and not (rule.topology or rule.transition.inverse)


def list_engines_for(rule: Rule) -> list[str]:
    """Return the names of the engines that can run a rule, the cheapest to start first."""
    if can_leap(rule):
        return [SPARSE, TILES, HASHLIFE]
    has_kernel = isinstance(rule.transition, CountingTransition) or can_tabulate(rule.transition)
    return [SPARSE, TILES] if has_kernel else [SPARSE]


def is_tile_engine_loaded(rule: Rule) -> bool:
    """Return whether this process has already imported the engine that `TILES` means for a rule."""
    module = _BIT_TILES_MODULE if fits_in_bits(rule) else _STATE_TILES_MODULE
    return module in sys.modules


def is_tile_engine_compiled(rule: Rule) -> bool:
    """Return whether an earlier run has left that engine in Numba's cache."""
    return _are_tile_kernels_compiled(fits_in_bits(rule))


@cache
def _are_tile_kernels_compiled(has_bits: bool) -> bool:
    if has_bits:
        return is_compiled("life/engines/tiles", "run")
    return is_compiled("life/engines/states", "step_*")


def start_numpy_engine(cells: Cells, rule: Rule, memory: int) -> SparseEngine | StateEngine:
    """Return the engine that runs a rule without Numba."""
    if rule.is_binary_3x3:
        return SparseEngine(cells, rule, memory)
    return StateEngine(cells, rule, memory)


def start_engine(name: str, body: Body, rule: Rule, memory: int) -> Engine:
    """Return a new engine that holds these cells, and may use `memory` bytes."""
    if name == SPARSE:
        return start_numpy_engine(body.to_cells(), rule, memory)
    if name == HASHLIFE:
        from lifegen.life.engines.hashlife.engine import HashLifeEngine

        return HashLifeEngine(body, rule, memory)
    if fits_in_bits(rule):
        if not (is_tile_engine_loaded(rule) or is_tile_engine_compiled(rule)):
            start_compiling_ahead()
        from lifegen.life.engines.tiles.engine import TileEngine

        return TileEngine(body.to_cells(), rule, memory)
    from lifegen.life.engines.states.compiled import CompiledStateEngine

    return CompiledStateEngine(body.to_cells(), rule, memory)
