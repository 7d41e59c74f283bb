"""Defines `objects`, the public function that lists the separate objects in a colony."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lifegen.analysis.census import take_census
from lifegen.analysis.cycles import list_phases
from lifegen.analysis.species import Kind, Sighting
from lifegen.base.geometry import Cell
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, PatternMetadata, as_colony, colony_of, rule_of
from lifegen.patterns import apgcode
from lifegen.rules.rule import Rule

_APGCODE_PREFIXES = {"still life": "xs", "oscillator": "xp", "spaceship": "xq"}


@dataclass(frozen=True)
class LifeObject:
    """Describes one object in a colony. Whatever is unknown or does not apply is None."""

    name: str | None  # as `lifegen patterns` lists it
    apgcode: str | None
    kind: Kind
    period: int | None
    displacement: Cell | None  # in one period
    bounds: tuple[tuple[int, int], tuple[int, int]]  # `((x0, x1), (y0, y1))`, inclusive
    colony: Colony  # its own cells, where they lie


def objects(colony: Colony | Iterable[Cell]) -> list[LifeObject]:
    """Return the separate objects in a colony, from the top down.

    >>> ash = lifegen.evolve(lifegen.pattern("r-pentomino"), 1103)
    >>> [each.name for each in lifegen.objects(ash)].count("glider")
    6

    Every live cell is in exactly one of them. What is still reacting has the kind `unknown`.
    """
    colony = as_colony(colony)
    return [_describe(sighting, rule_of(colony)) for sighting in take_census(colony)]


def _describe(sighting: Sighting, rule: Rule) -> LifeObject:
    species = sighting.species
    colony = colony_of(sighting.cells, rule, PatternMetadata(species.name))
    assert colony.bounds
    return LifeObject(
        name=species.name,
        apgcode=_find_apgcode(sighting, rule),
        kind=species.kind,
        period=species.period if species.repeats else None,
        displacement=species.displacement if species.repeats else None,
        bounds=colony.bounds,
        colony=colony,
    )


def _find_apgcode(sighting: Sighting, rule: Rule) -> str | None:
    """Return an object's apgcode, or None if it does not repeat or its rule has no such codes."""
    cells, box, species = sighting
    prefix = _APGCODE_PREFIXES.get(species.kind)
    if not (prefix and _has_apgcodes(rule)):
        return None
    xs, ys = cells.xs - box.x0, cells.ys - box.y0
    if grid := rule.topology:  # This joins an object that lies across the edge of a torus.
        xs, ys = xs % (grid.width or box.width), ys % (grid.height or box.height)
    number = cells.population if species.kind == "still life" else species.period
    return f"{prefix}{number}_{_encode_shape(Cells(xs, ys), rule, species.period)}"


@lru_cache(maxsize=4096)
def _encode_shape(cells: Cells, rule: Rule, period: int) -> str:
    return apgcode.encode_phases(list_phases(cells, rule.with_topology(None), period))


@lru_cache(maxsize=8)
def _has_apgcodes(rule: Rule) -> bool:
    """Return whether a rule has two states, and treats a pattern alike in every orientation."""
    transition = rule.transition
    if transition.states > 2 or transition.inverse:
        return False
    # Soups of rising density try every 3×3 block, and every count in a wider neighbourhood.
    side = 128 + 2 * transition.neighbourhood.reach
    densities = np.linspace(0.1, 0.9, 9)[:, None, None]
    soups = (np.random.default_rng(0).random((9, side, side)) < densities).view(np.uint8)
    later = transition.apply(soups)
    is_mirrored_alike = (transition.apply(soups[..., ::-1]) == later[..., ::-1]).all()
    is_transposed_alike = (transition.apply(soups.swapaxes(1, 2)) == later.swapaxes(1, 2)).all()
    return bool(is_mirrored_alike and is_transposed_alike)
