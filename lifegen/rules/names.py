"""Lists the rules that are known by name, and the families that lifegen knows but does not run."""

import re
from typing import NamedTuple

from lifegen.base.errors import InputError

_COUNTS = r"[bs]?[\dxyz]*+[/_]?[bs]?[\dxyz]*+"  # `b4/s45x`; x, y and z are 10, 11 and 12 neighbours
_STATES = r"(?:[/_][cg]?\d+)?"  # `/4`, `/c4` or nothing
_HEXAGONAL_COUNTS = r"(?=.*\d-?[omp])[bs\d/_omp-]+"  # `b2o/s2m34`, with at least one letter

# For each regular expression, the reason to refuse a rule that it matches in lower case.
_UNSUPPORTED_FAMILIES = {
    # `b4/s456l`, `b1/s12le`
    rf"(?=.*\d){_COUNTS}{_STATES}l[evio]?{_STATES}": "lifegen does not run triangular rules",
    # `m0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15`, or the same after `ms,d` with semicolons
    r"m(?:s,d)?\d+(?:[,;]\d+)+[,;]?": "lifegen does not run Margolus rules",
    # `b2o/s2m34h`
    rf"{_HEXAGONAL_COUNTS}{_STATES}h{_STATES}": (
        "lifegen does not run isotropic non-totalistic hexagonal rules, "
        "only hexagonal rules without letters, such as B2/S34H"
    ),
    r"jvn29|nobili32|hutton32": "lifegen does not run von Neumann's constructor rules",
}


class NamedRule(NamedTuple):
    """Holds a rule's names, its notation and a line about it."""

    names: tuple[str, ...]
    notation: str
    about: str


def _entry(names: str, notation: str, about: str) -> NamedRule:
    return NamedRule(tuple(names.split(", ")), notation, about)


# These names win over a rule file of the same name.
LIFE_LIKE_RULES = (
    _entry("Life, Conway, Conway's Life, Game of Life", "B3/S23", "John Conway's rule"),
    _entry("HighLife", "B36/S23", "Much like Life, with a small replicator"),
    _entry("Seeds", "B2/S", "No cell survives, and nearly everything explodes"),
    _entry("Day & Night, Day and Night", "B3678/S34678", "Live and dead regions behave alike"),
    _entry("Life without Death", "B3/S012345678", "Grows ladders and blots"),
    _entry("Maze", "B3/S12345", "Grows a maze"),
    _entry("Mazectric", "B3/S1234", "A maze with longer corridors"),
    _entry("2x2", "B36/S125", "Patterns of 2×2 blocks stay so"),
    _entry("34 Life", "B34/S34", "Explodes, though it has small ships and oscillators"),
    _entry("Morley, Move", "B368/S245", "Settles quickly, and has slow ships"),
    _entry("Replicator", "B1357/S1357", "Every pattern copies itself"),
    _entry("Diamoeba", "B35678/S5678", "Diamonds with restless edges"),
    _entry("Coral", "B3/S45678", "Grows slowly, like its namesake"),
    _entry("Anneal", "B4678/S35678", "Smooths the borders between regions"),
    _entry("DryLife", "B37/S23", "Like Life, but large soups slowly grow"),
    _entry("Pedestrian Life", "B38/S23", "Like Life, with natural oblique ships"),
)
# A rule file of the same name wins over these.
OTHER_RULES = (
    _entry("AntiLife", "B0123478/S01234678", "Life with alive and dead exchanged"),
    _entry("tlife", "B3/S2-i34q", "The T-tetromino is a ship"),
    _entry("Just Friends", "B2-a/S12", "Two parents, who must not touch"),
    _entry("LeapLife", "B2n3/S23-q", "Close to Life, with a small knightship"),
    _entry("Brian's Brain", "/2/3", "Cells fire and then rest, and nearly everything moves"),
    _entry("Star Wars", "345/2/4", "Ships, guns and lasting structures"),
    _entry("Frogs", "12/34/3", "Small hopping ships"),
    _entry("Spirals", "2/234/5", "Spiral waves"),
    _entry("Sticks", "3456/2/6", "Builds walls"),
    _entry("Fireworks", "2/13/21", "Bursts with long trails"),
    _entry("Bugs, Bosco, Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM", "Hollow, gliding bugs"),
    _entry("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", "The same at twice the range"),
    _entry("Waffle", "R7,C0,M1,S100..200,B75..170,NM", "Grows a waffle"),
    _entry("Majority", "R4,C0,M1,S41..81,B41..81,NM", "Each cell follows most of those around"),
    _entry("WireWorld", "WireWorld", "Electrons on wires"),
    _entry("Langton's Ant", "Langtons-Ant", "An ant that turns by the colour of its cell"),
    _entry("Rule 30", "W30", "One-dimensional, and chaotic"),
    _entry("Rule 90", "W90", "One-dimensional, and draws Sierpinski's triangle"),
    _entry("Rule 110", "W110", "One-dimensional, and able to compute anything"),
)


def find(name: str, among: tuple[NamedRule, ...]) -> NamedRule | None:
    """Return the rule that has this name, whatever its case, spaces and punctuation."""
    if "/" in name:  # It is notation. Without its slash, it might pass for a name.
        return None
    wanted = _normalise_name(name)
    return next((rule for rule in among if wanted in map(_normalise_name, rule.names)), None)


def name_rule(rule: str) -> str:
    """Return a rule's name, such as `Brian's Brain` for `/2/3`, or else its notation."""
    notation, colon, topology = rule.partition(":")
    for known in (*LIFE_LIKE_RULES, *OTHER_RULES):
        if known.notation == notation:
            return known.names[0] + colon + topology
    return rule


def _normalise_name(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def refuse_known_families(name: str) -> None:
    """Raise an InputError that names a rule's family, if that is one that lifegen does not run."""
    text = "".join(name.lower().split())
    for form, reason in _UNSUPPORTED_FAMILIES.items():
        if re.fullmatch(form, text):
            raise InputError(reason)
