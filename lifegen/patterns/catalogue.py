"""The classic patterns that ship with lifegen."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lifegen.base.errors import nearest
from lifegen.life.colony import Colony, PatternMetadata, colony_of
from lifegen.patterns import runs
from lifegen.rules.rule import CONWAY, Rule


@dataclass(frozen=True)
class Classic:
    key: str
    family: str
    name: str
    about: str
    rle: str
    finder: str | None = None
    inventor: str | None = None  # of its rule, for an object that turns up by itself
    year: int | None = None
    rule: str = CONWAY
    aliases: tuple[str, ...] = ()

    @property
    def credit(self) -> str | None:
        if self.inventor:
            return f"{self.inventor} (rule)"
        return ", ".join(str(part) for part in (self.finder, self.year) if part) or None

    def colony(self) -> Colony:
        rule = Rule(self.rule)
        metadata = PatternMetadata(
            self.name, self.credit if self.finder or self.inventor else None, (self.about,)
        )
        return colony_of(
            runs.cells_in(self.rle, 0, runs.Alphabet(rule.transition.states)), rule, metadata
        )


@cache
def classics() -> tuple[Classic, ...]:
    families = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return tuple(
        Classic(key, family, **entry)
        for family, entries in families.items()
        for key, entry in entries.items()
    )


@cache
def _by_spelling() -> dict[str, Classic]:
    return {
        _squashed(name): classic
        for classic in classics()
        for name in (classic.key, classic.name, *classic.aliases)
    }


def _squashed(name: str) -> str:
    return re.sub(r"^the\s|[\s_'’-]", "", name.strip().lower())


def find(name: str) -> Classic | None:
    """The classic of this name, whatever its case, spaces and hyphens."""
    return _by_spelling().get(_squashed(name)) if len(name) < 80 else None


def suggestion(name: str) -> str:
    """The tail of a message about a name that is not in the catalogue."""
    wanted = _squashed(name)
    known = _by_spelling()
    containing = (key for key in known if len(wanted) > 2 and wanted in key)
    if match := nearest(wanted, known) or next(containing, None):
        return f"; did you mean '{known[match].key}'?"
    return "; `lifegen patterns` lists the names"
