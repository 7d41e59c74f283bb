"""Rules that are known by name."""

import re
from typing import NamedTuple


class Named(NamedTuple):
    names: tuple[str, ...]
    notation: str
    about: str


def _named(names: str, notation: str, about: str) -> Named:
    return Named(tuple(names.split(", ")), notation, about)


LIFE_LIKE = (
    _named("Life, Conway, Conway's Life, Game of Life", "B3/S23", "John Conway's rule"),
    _named("HighLife", "B36/S23", "Much like Life, with a small replicator"),
    _named("Seeds", "B2/S", "No cell survives, and nearly everything explodes"),
    _named("Day & Night, Day and Night", "B3678/S34678", "Live and dead regions behave alike"),
    _named("Life without Death", "B3/S012345678", "Grows ladders and blots"),
    _named("Maze", "B3/S12345", "Grows a maze"),
    _named("Mazectric", "B3/S1234", "A maze with longer corridors"),
    _named("2x2", "B36/S125", "Patterns of 2×2 blocks stay so"),
    _named("34 Life", "B34/S34", "Explodes, though it has small ships and oscillators"),
    _named("Morley, Move", "B368/S245", "Settles quickly, and has slow ships"),
    _named("Replicator", "B1357/S1357", "Every pattern copies itself"),
    _named("Diamoeba", "B35678/S5678", "Diamonds with restless edges"),
    _named("Coral", "B3/S45678", "Grows slowly, like its namesake"),
    _named("Anneal", "B4678/S35678", "Smooths the borders between regions"),
    _named("DryLife", "B37/S23", "Like Life, but large soups slowly grow"),
    _named("Pedestrian Life", "B38/S23", "Like Life, with natural oblique ships"),
)
# A rule file of the same name comes before these.
OTHERS = (
    _named("AntiLife", "B0123478/S01234678", "Life with alive and dead exchanged"),
    _named("tlife", "B3/S2-i34q", "The T-tetromino is a ship"),
    _named("Just Friends", "B2-a/S12", "Two parents, who must not touch"),
    _named("LeapLife", "B2n3/S23-q", "Close to Life, with a small knightship"),
    _named("Brian's Brain", "/2/3", "Cells fire and then rest, and nearly everything moves"),
    _named("Star Wars", "345/2/4", "Ships, guns and lasting structures"),
    _named("Frogs", "12/34/3", "Small hopping ships"),
    _named("Spirals", "2/234/5", "Spiral waves"),
    _named("Sticks", "3456/2/6", "Builds walls"),
    _named("Fireworks", "2/13/21", "Bursts with long trails"),
    _named("Bugs, Bosco, Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM", "Hollow, gliding bugs"),
    _named("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", "The same at twice the range"),
    _named("Waffle", "R7,C0,M1,S100..200,B75..170,NM", "Grows a waffle"),
    _named("Majority", "R4,C0,M1,S41..81,B41..81,NM", "Each cell follows most of those around"),
    _named("WireWorld", "WireWorld", "Electrons on wires"),
)


def find(name: str, among: tuple[Named, ...]) -> Named | None:
    """Whatever its case, spaces and punctuation."""
    wanted = name if "/" in name else _squashed(name)
    return next((rule for rule in among if wanted in map(_squashed, rule.names)), None)


def _squashed(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
