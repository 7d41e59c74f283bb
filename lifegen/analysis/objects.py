"""Lists the separate objects in a colony, and counts them, in numbers and in words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lifegen.analysis.census import take_census
from lifegen.analysis.cycles import list_phases
from lifegen.analysis.ships import shape_of
from lifegen.analysis.species import Kind, Sighting
from lifegen.base.geometry import Cell
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, PatternMetadata, as_colony, colony_of, rule_of
from lifegen.patterns import apgcode, catalogue
from lifegen.rules.rule import Rule

_APGCODE_PREFIXES = {"still life": "xs", "oscillator": "xp", "spaceship": "xq"}
_PROPER_NAMES = ("B-", "R-", "Canada", "Gosper", "Herschel", "Kok", "Schick", "Simkin")
_IRREGULAR_PLURALS = {"loaf": "loaves", "goose": "geese", "y": "ies", "x": "xes", "S": "S’s"}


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


def count_sightings(sightings: Iterable[Sighting], rule: Rule) -> dict[str, int]:
    """Count objects by name, or else by apgcode, or else by kind. The commonest come first."""
    names = (s.species.name or _find_apgcode(s, rule) or s.species.noun for s in sightings)
    return dict(Counter(names).most_common())


def describe_counts(counts: Mapping[str, int], most_kinds: int = 4) -> str:
    """Return a count of objects in words, such as `4 blinkers, 2 loaves and a glider`."""
    nouns: Counter[str] = Counter()
    for name, count in counts.items():
        nouns[_find_noun(name)] += count
    listed = nouns.most_common(most_kinds if len(nouns) <= most_kinds else most_kinds - 1)
    phrases = [_count_in_words(count, noun) for noun, count in listed]
    if others := nouns.total() - sum(count for _, count in listed):
        phrases.append(f"{others:,} other objects")
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]])) or "nothing"


def _count_in_words(count: int, noun: str) -> str:
    """Return a phrase such as `an eater` or `2 loaves`."""
    if count == 1:
        return f"an {noun}" if re.match(r"[aeio8]|R-|1[18]\D", noun) else f"a {noun}"
    for ending, plural in _IRREGULAR_PLURALS.items():
        if noun.endswith(ending):
            return f"{count:,} {noun.removesuffix(ending)}{plural}"
    return f"{count:,} {noun}s"


def _find_noun(name: str) -> str:
    """Return what a sentence calls an object, given its name or its apgcode."""
    if classic := catalogue.find(name):
        noun = re.sub(r" \d$", "", classic.name)
        return noun if noun.startswith(_PROPER_NAMES) else noun[0].lower() + noun[1:]
    for kind, prefix in _APGCODE_PREFIXES.items():
        if code := re.match(rf"{prefix}(\d+)_", name):
            return f"{code[1]}-cell {kind}" if kind == "still life" else f"period {code[1]} {kind}"
    return name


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
    cells, _, species = sighting
    prefix = _APGCODE_PREFIXES.get(species.kind)
    if not (prefix and _has_apgcodes(rule)):
        return None
    number = cells.population if species.kind == "still life" else species.period
    return f"{prefix}{number}_{_encode_shape(shape_of(sighting, rule), rule, species.period)}"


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
