"""Defines `Rule`, and finds the rule that a user or a pattern file asks for.

A spelling is a notation or a name, and then perhaps a colon and a bounded grid: `B3/S23`,
`HighLife:T100,100` or `WireWorld`. A rule joins the transition that the first part means, which
gives each cell's next state, to the topology that the second part means.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lifegen.base.errors import InputError, quote_value
from lifegen.base.files import expand_path
from lifegen.rules import files, larger_than_life, names, notation
from lifegen.rules.files import RuleFile
from lifegen.rules.names import NamedRule
from lifegen.rules.neighbourhoods import HEXAGONAL
from lifegen.rules.notation import NamedTransition
from lifegen.rules.overlays import History
from lifegen.rules.topology import Topology, parse_topology
from lifegen.rules.transitions import CountingTransition, LookupTransition, Transition

_LONGEST_SPELLING = 1000
_BUILT_IN_FILES = {"WireWorld": "wireworld.rule", "Langtons-Ant": "langtons-ant.rule"}
# The path of a rule file, and perhaps a grid: `rules/Langtons-Loops.rule:T100,100`.
_PATH = re.compile(r"(?is)(?P<path>.+\.(?:rule|table|tree))(?::(?P<grid>[^:/\\]*))?")
# The end of `LifeHistory` or `B36/S23Super`. In these, the odd states live by the plain rule.
_HISTORY_OR_SUPER = re.compile(r"(?i)(?<=.)(history|super)$")


class Rule(str):
    """Holds a transition and a topology. As a string it is their standard spelling.

    So `Rule("life:t35,52") == "B3/S23:T35,52"`.
    """

    transition: Transition
    topology: Topology | None  # None for the unbounded plane
    file: RuleFile | None  # the rule file that the transition came from, if any

    def __new__(cls, spelling: str) -> "Rule":
        if isinstance(spelling, cls):
            return spelling
        return NO_CONTEXT.parse(spelling)

    @staticmethod
    def from_user(spelling: Any, folder: Path | None = None) -> "Rule":
        """Return the rule that a user gives, which may be the path of a file, from `folder`.

        A pattern file may not give a path, so its rule goes through `RuleContext.parse` instead.
        """
        if isinstance(spelling, Rule):
            return spelling
        if isinstance(spelling, Path):
            spelling = str(spelling)
        match = _PATH.fullmatch(spelling.strip()) if isinstance(spelling, str) else None
        if not match:
            return RuleContext(folder).parse(spelling)
        path = (folder or Path()) / expand_path(match["path"])
        file = files.read_rule_file(path)
        with _report_as_unsupported(spelling):
            topology = parse_topology(match["grid"] or "")
            return _make_rule(path.stem, file.tree, file=file).with_topology(topology)

    @property
    def name(self) -> str:
        """The standard spelling without the topology, such as `B3/S23`."""
        return self.removesuffix(f":{self.topology}")

    def with_topology(self, topology: Topology | None) -> "Rule":
        """Return the same rule on another grid, or with None on the unbounded plane."""
        if isinstance(self.transition, CountingTransition):
            topology = _adapt_topology(self.transition, topology)
        return _make_rule(self.name, self.transition, topology, self.file)

    def with_overlay(self, transition: Transition) -> "Rule":
        """Return a rule with the same spelling that runs an overlay, which has extra states."""
        return _make_rule(self.name, transition, self.topology, self.file)

    @property
    def has_walls(self) -> bool:
        """Whether it runs LifeHistory's seven states, of which the last is a wall."""
        return isinstance(self.transition, History)

    def with_walls(self) -> "Rule":
        """Return the rule with LifeHistory's seven states, or unchanged if it has more than two."""
        if self.transition.states > 2:
            return self
        name = "Life" if self.name == CONWAY else self.name
        return _make_rule(f"{name}History", History(self.transition), self.topology, self.file)

    @property
    def is_binary_3x3(self) -> bool:
        """Whether it is a two-state rule on the 3×3 block that is run from a lookup table."""
        return isinstance(self.transition, LookupTransition) and self.transition.states == 2

    @property
    def is_wolfram(self) -> bool:
        """Whether it is one-dimensional, and adds a row in each generation."""
        return not self.file and bool(re.fullmatch(r"W\d+", self.name))

    @property
    def is_hexagonal(self) -> bool:
        """Whether a cell has six neighbours, which are those of the square grid but NE and SW."""
        return self.transition.neighbourhood == HEXAGONAL

    @property
    def definition(self) -> tuple[str, RuleFile | None]:
        """The spelling and the file. Both are needed, since two rule files can have one name."""
        return str(self), self.file

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Rule):
            return self.definition == other.definition
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return str.__hash__(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the whole rule, since its file may not be found where it is unpickled."""
        return _make_rule, (self.name, self.transition, self.topology, self.file)


class RuleContext(NamedTuple):
    """Holds what is known around a pattern that helps to find the rule that it names."""

    folder: Path | None = None  # of the file being read, which is searched first for rule files
    expected: Rule | None = None  # the rule that the config gives, if it gives one

    def parse(self, spelling: object) -> Rule:
        """Return the rule with this spelling. The expected rule is found with no search."""
        if not isinstance(spelling, str) or len(spelling) > _LONGEST_SPELLING:
            raise InputError(f"expected a rule such as B3/S23, not {quote_value(spelling)}")
        name, _, suffix = spelling.strip().partition(":")
        with _report_as_unsupported(spelling):
            return _find_rule(name.strip(), self).with_topology(parse_topology(suffix))

    @property
    def default(self) -> Rule:
        """The rule of a pattern that names none: Conway's, unless a multi-state one is expected."""
        expected = self.expected
        if not expected or expected.transition.states == 2 or expected.has_walls:
            return CONWAY
        return expected.with_topology(None)


NO_CONTEXT = RuleContext()


@contextmanager
def _report_as_unsupported(spelling: str) -> Iterator[None]:
    """Put `unsupported rule` and the spelling before the message of an error that is raised."""
    try:
        yield
    except InputError as error:
        if error.problems[0].place.file:  # The mistake is in a rule file.
            raise
        raise InputError(f"unsupported rule {quote_value(spelling)}: {error}") from None


def _make_rule(
    name: str,
    transition: Transition,
    topology: Topology | None = None,
    file: RuleFile | None = None,
) -> Rule:
    """Make a rule from its parts, with no parsing and no checks."""
    rule = str.__new__(Rule, f"{name}:{topology}" if topology else name)
    rule.transition = transition
    rule.topology = topology
    rule.file = file
    return rule


def _find_rule(name: str, context: RuleContext) -> Rule:
    """Return the rule for the part of a spelling before its colon. The first meaning found wins."""
    folder, expected = context
    if expected and expected.file and expected.name == name:
        return expected
    if parsed := _parse_notation(name, names.LIFE_LIKE_RULES):
        return _make_rule(parsed.name, parsed.transition)
    if file := files.find_rule_file(name, folder):
        return _make_rule(name, file.tree, file=file)
    known = names.find(name, names.OTHER_RULES)
    if known and known.notation in _BUILT_IN_FILES:
        file = files.read(Path(__file__).with_name(_BUILT_IN_FILES[known.notation]).read_bytes())
        return _make_rule(known.notation, file.tree, file=file)
    if parsed := _parse_notation(name, names.OTHER_RULES):
        return _make_rule(parsed.name, parsed.transition)
    # These come last, so that they never hide a `.rule` file or a rule that is built in.
    if parsed := _parse_notation(notation.expand_shorthand(name), named_rules=()):
        return _make_rule(parsed.name, parsed.transition)
    if file := files.find_rule_file(name, folder, files.LEGACY_SUFFIXES):
        return _make_rule(name, file.tree, file=file)
    if parsed := notation.read_wolfram("".join(name.split())):
        return _make_rule(parsed.name, parsed.transition)
    names.refuse_known_families(name)
    # No name is offered in its place: one letter apart, `tlife` and `life` are different rules.
    raise files.make_not_found_error(name, folder)


@lru_cache(maxsize=256)
def _parse_notation(name: str, named_rules: tuple[NamedRule, ...]) -> NamedTransition | None:
    """Return the transition for a notation or for the name of one of `named_rules`, or None.

    An ending of `History` or `Super` is dropped, and is allowed only after a rule of two states.
    """
    plain_name = _HISTORY_OR_SUPER.sub("", name)
    known = names.find(plain_name, named_rules)
    text = known.notation if known else "".join(plain_name.split())
    parsed = notation.read(text) or larger_than_life.read(text)
    if parsed and plain_name != name and parsed.transition.states != 2:
        return None
    return parsed


def _adapt_topology(transition: CountingTransition, topology: Topology | None) -> Topology | None:
    """Return the grid that Golly would use for Larger than Life, or refuse one that it cannot.

    A bounded side is widened to at least twice the neighbourhood's reach.
    """
    if transition.fills_empty_space and not (topology and topology.width and topology.height):
        raise InputError("with birth on 0 neighbours it needs a bounded grid, such as :T100,100")
    reach = transition.neighbourhood.reach
    if not topology or reach == 1:
        return topology
    if not topology.is_plane_or_torus:
        raise InputError("Larger than Life runs only on a plane or an unshifted torus")
    width = max(topology.width, 2 * reach) if topology.width else 0
    height = max(topology.height, 2 * reach) if topology.height else 0
    return topology._replace(width=width, height=height)


CONWAY = Rule("B3/S23")
