"""Which engines can run which rules, and starting one."""

from lifegen.life.cells import Cells
from lifegen.life.colony import Body
from lifegen.life.engines import Engine
from lifegen.life.engines.sparse import SparseEngine
from lifegen.life.engines.states.engine import StateEngine
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import Counting
from lifegen.rules.trees import can_tabulate

SPARSE, TILES, HASHLIFE = "sparse", "tiles", "hashlife"


def fits_in_bits(rule: Rule) -> bool:
    """Whether its tiles can have a bit for each cell, and not a byte."""
    return rule.is_plain and (not rule.topology or rule.topology.is_plain)


def can_leap(rule: Rule) -> bool:
    """A quadtree has no edges to join, and cannot tell odd generations from even."""
    return rule.is_plain and not (rule.topology or rule.transition.inverse)


def supporting(rule: Rule) -> list[str]:
    """The engines that can run a rule, from the lightest."""
    if can_leap(rule):
        return [SPARSE, TILES, HASHLIFE]
    has_kernel = isinstance(rule.transition, Counting) or can_tabulate(rule.transition)
    return [SPARSE, TILES] if has_kernel else [SPARSE]


def uncompiled(cells: Cells, rule: Rule, memory: int) -> SparseEngine | StateEngine:
    return (SparseEngine if rule.is_plain else StateEngine)(cells, rule, memory)


def start(name: str, body: Body, rule: Rule, memory: int) -> Engine:
    """The compiled engines are imported late, because Numba takes over half a second to load."""
    if name == SPARSE:
        return uncompiled(body.listed(), rule, memory)
    if name == HASHLIFE:
        from lifegen.life.engines.hashlife.engine import HashLifeEngine

        return HashLifeEngine(body, rule, memory)
    if fits_in_bits(rule):
        from lifegen.life.engines.tiles.engine import TileEngine

        return TileEngine(body.listed(), rule, memory)
    from lifegen.life.engines.states.compiled import CompiledStateEngine

    return CompiledStateEngine(body.listed(), rule, memory)
