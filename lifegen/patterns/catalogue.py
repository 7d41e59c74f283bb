"""Looks up the classic patterns that ship with lifegen, such as `glider`, in `catalogue.toml`.

Each entry in the file has a family and a key, and then the other fields of `Classic`:

    ["still life".block]
    name = "Block"
    about = "Four cells in a square, and the commonest object in Life."
    rle = "2o$2o!"
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lifegen.base.errors import find_close_match
from lifegen.life.colony import Colony, PatternMetadata, colony_of
from lifegen.patterns import runs
from lifegen.rules.rule import CONWAY, Rule

# `find` is also given whole patterns, which can be megabytes long. They are not worth normalising.
_TOO_LONG_FOR_A_NAME = 80  # characters
# What does not count in a name: `the ` at its start, spaces, underscores, apostrophes and hyphens.
_IGNORED_IN_NAMES = re.compile(r"^the\s|[\s_'’-]")


@dataclass(frozen=True)
class Classic:
    """Holds one entry of the catalogue."""

    key: str  # the name to type, which `lifegen patterns` lists
    family: str  # such as `still life`
    name: str  # the name to show
    about: str
    rle: str  # runs with no header
    finder: str | None = None
    # Who invented the rule. This is the credit for an object that is too common to have a finder.
    inventor: str | None = None
    year: int | None = None
    rule: str = CONWAY
    period: int | None = None  # It is given for a gun, as only a long run would show it.
    aliases: tuple[str, ...] = ()

    @property
    def credit(self) -> str | None:
        """Who found it and when, or who invented its rule, as far as that is known."""
        if self.inventor:
            return f"{self.inventor} (rule)"
        return ", ".join(str(part) for part in (self.finder, self.year) if part) or None

    def colony(self) -> Colony:
        """Return the pattern, with its top left corner at (0, 0)."""
        rule = Rule(self.rule)
        author = self.credit if self.finder or self.inventor else None  # A year alone is no author.
        metadata = PatternMetadata(self.name, author, comments=(self.about,))
        cells = runs.decode_runs(self.rle, 0, runs.Alphabet(rule.transition.states))
        return colony_of(cells, rule, metadata)


@cache
def load_classics() -> tuple[Classic, ...]:
    """Return every entry of the catalogue, in the order of its file."""
    families = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    entries = []
    for family, members in families.items():
        entries += [Classic(key, family, **fields) for key, fields in members.items()]
    return tuple(entries)


@cache
def _index_by_name() -> dict[str, Classic]:
    """Return the classics by the normalised forms of their keys, names and aliases."""
    index = {}
    for classic in load_classics():
        for name in (classic.key, classic.name, *classic.aliases):
            index[_normalise_name(name)] = classic
    return index


def _normalise_name(name: str) -> str:
    return _IGNORED_IN_NAMES.sub("", name.strip().lower())


def find(name: str) -> Classic | None:
    """Return the classic that has this name, whatever its case, spaces and hyphens."""
    if len(name) >= _TOO_LONG_FOR_A_NAME:
        return None
    return _index_by_name().get(_normalise_name(name))


def suggest_name(name: str) -> str:
    """Return the end of a message about an unknown name, such as `; did you mean 'glider'?`."""
    wanted = _normalise_name(name)
    known = _index_by_name()
    match = find_close_match(wanted, known)
    if not match and len(wanted) > 2:
        match = next((longer_name for longer_name in known if wanted in longer_name), None)
    if match:
        return f"; did you mean '{known[match].key}'?"
    return "; `lifegen patterns` lists the names"
