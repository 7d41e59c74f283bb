"""A rule: a transition and a topology, known by its standard spelling."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lifegen.base.errors import InputError, quoted
from lifegen.base.files import expand_path
from lifegen.rules import files, larger, names, notation, search
from lifegen.rules.files import RuleFile
from lifegen.rules.overlays import History
from lifegen.rules.topology import Topology, topology_of
from lifegen.rules.transitions import Counting, Lookup, Transition

_LONGEST_SPELLING = 1000
_PATH = re.compile(r"(?is)(.+\.(?:rule|table|tree))(?::([^:/\\]*))?")
_MARKED = re.compile(r"(?i)(?<=.)(history|super)$")  # Their odd states live by the plain rule.
_COUNTS = r"[bs]?[\dxyz]*+[/_]?[bs]?[\dxyz]*+"  # x, y and z are 10, 11 and 12 neighbours
_STATES = r"(?:[/_][cg]?\d+)?"
_HEXAGONAL_COUNTS = r"(?=.*\d-?[omp])[bs\d/_omp-]+"
_UNSUPPORTED = {
    rf"(?=.*\d){_COUNTS}{_STATES}l[evio]?{_STATES}": "lifegen does not run triangular rules",
    r"m(?:s,d)?\d+(?:[,;]\d+)+[,;]?": "lifegen does not run Margolus rules",
    rf"{_HEXAGONAL_COUNTS}{_STATES}h{_STATES}": (
        "lifegen does not run isotropic non-totalistic hexagonal rules, "
        "only hexagonal rules without letters, such as B2/S34H"
    ),
    r"w\d+": "lifegen does not run one-dimensional Wolfram rules",
    r"jvn29|nobili32|hutton32": "lifegen does not run von Neumann's constructor rules",
}


class Rule(str):
    """As a string it is the standard spelling, such as `B3/S23:T35,52`."""

    transition: Transition
    topology: Topology | None
    file: RuleFile | None

    def __new__(cls, spelling: str) -> "Rule":
        if isinstance(spelling, cls):
            return spelling
        return NO_CONTEXT.parse(spelling)

    @staticmethod
    def given(spelling: Any, folder: Path | None = None) -> "Rule":
        """As a user gives it, who may also give a file's path. A pattern may not."""
        spelling = str(spelling) if isinstance(spelling, Path) else spelling
        match = _PATH.fullmatch(spelling.strip()) if isinstance(spelling, str) else None
        if isinstance(spelling, Rule):
            return spelling
        if not match:
            return RuleContext(folder).parse(spelling)
        path = (folder or Path()) / expand_path(match[1])
        file = search.at(path)
        with _explaining(spelling):
            return _made(path.stem, file.tree, None, file).on(topology_of(match[2] or ""))

    @property
    def name(self) -> str:
        """Without its topology."""
        return self.removesuffix(f":{self.topology}")

    def on(self, topology: Topology | None) -> "Rule":
        if isinstance(self.transition, Counting):
            topology = _fit_for(self.transition, topology)
        return _made(self.name, self.transition, topology, self.file)

    def overlaid(self, transition: Transition) -> "Rule":
        """The same rule in name, played with further states."""
        return _made(self.name, transition, self.topology, self.file)

    @property
    def has_walls(self) -> bool:
        return isinstance(self.transition, History)

    def with_walls(self) -> "Rule":
        """LifeHistory's seven states, if it has two."""
        if self.transition.states > 2:
            return self
        name = "Life" if self.name == CONWAY else self.name
        return _made(f"{name}History", History(self.transition), self.topology, self.file)

    @property
    def is_plain(self) -> bool:
        """Whether it has two states, on the 3×3 block."""
        return isinstance(self.transition, Lookup) and self.transition.states == 2

    @property
    def description(self) -> tuple[str, RuleFile | None]:
        """All that decides it."""
        return str(self), self.file

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Rule):
            return self.description == other.description
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return str.__hash__(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels whole, as its file may not be where it goes."""
        return _made, (self.name, self.transition, self.topology, self.file)


class RuleContext(NamedTuple):
    """Holds what is known around a pattern that helps to find the rule that it names."""

    folder: Path | None = None  # of the file being read, which is searched first for rule files
    expected: Rule | None = None  # the rule that the config gives, if it gives one

    def parse(self, spelling: object) -> Rule:
        """Return the rule with this spelling. The expected rule is found by name, with no search."""
        if not isinstance(spelling, str) or len(spelling) > _LONGEST_SPELLING:
            raise InputError(f"expected a rule such as B3/S23, not {quoted(spelling)}")
        name, _, suffix = spelling.strip().partition(":")
        with _explaining(spelling):
            return _named(name.strip(), self).on(topology_of(suffix))

    @property
    def default(self) -> Rule:
        """The rule of a pattern that names none: Conway's, unless one of more states is expected."""
        expected = self.expected
        if not expected or expected.transition.states == 2 or expected.has_walls:
            return CONWAY
        return expected.on(None)


NO_CONTEXT = RuleContext()


@contextmanager
def _explaining(spelling: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.problems[0].place.file:  # The mistake is in a rule file.
            raise
        raise InputError(f"unsupported rule {quoted(spelling)}: {error}") from None


def _made(name: str, transition: Transition, grid: Topology | None, file: RuleFile | None) -> Rule:
    rule = str.__new__(Rule, f"{name}:{grid}" if grid else name)
    rule.transition = transition
    rule.topology = grid
    rule.file = file
    return rule


def _named(name: str, context: RuleContext) -> Rule:
    folder, expected = context
    if expected and expected.file and expected.name == name:
        return expected
    if spelled := _in_notation(name, names.LIFE_LIKE):
        return _made(*spelled, None, None)
    if file := search.by_name(name, folder):
        return _made(name, file.tree, None, file)
    if (known := names.find(name, names.OTHERS)) and known.notation == "WireWorld":
        file = files.read(Path(__file__).with_name("wireworld.rule").read_bytes())
        return _made(known.notation, file.tree, None, file)
    if spelled := _in_notation(name, names.OTHERS):
        return _made(*spelled, None, None)
    # These come last, so that they never hide a `.rule` file or a rule that is built in.
    if spelled := _in_notation(notation.expand_shorthand(name), ()):
        return _made(*spelled, None, None)
    if file := search.by_name(name, folder, files.LEGACY_SUFFIXES):
        return _made(name, file.tree, None, file)
    typed = "".join(name.lower().split())
    causes = (cause for form, cause in _UNSUPPORTED.items() if re.fullmatch(form, typed))
    # No name is offered in its place: one letter apart, `tlife` and `life` are different rules.
    raise next(map(InputError, causes), search.not_found(name, folder))


@lru_cache(maxsize=256)
def _in_notation(name: str, among: tuple[names.Named, ...]) -> notation.Spelled | None:
    plain = _MARKED.sub("", name)
    known = names.find(plain, among)
    text = known.notation if known else "".join(plain.split())
    spelled = notation.read(text) or larger.read(text)
    return spelled if spelled and (plain == name or spelled.transition.states == 2) else None


def _fit_for(transition: Counting, topology: Topology | None) -> Topology | None:
    """Golly's terms for Larger than Life."""
    if transition.fills and not (topology and topology.width and topology.height):
        raise InputError("with birth on 0 neighbours it needs a bounded grid, such as :T100,100")
    reach = transition.neighbourhood.reach
    if not topology or reach == 1:
        return topology
    if not topology.is_plain:
        raise InputError("Larger than Life runs only on a plane or an unshifted torus")
    width, height = (side and max(side, 2 * reach) for side in (topology.width, topology.height))
    return topology._replace(width=width, height=height)


CONWAY = Rule("B3/S23")
