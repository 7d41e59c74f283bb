"""Life-like rules and bounded grids, in the spellings that people use."""

import copy
import re
from typing import Self

from lifegen.base.errors import InputError, quoted
from lifegen.rules.topology import Topology, topology_of
from lifegen.rules.transitions import LifeLike, Transition

_NAMED = {
    "life": "B3/S23",
    "conway": "B3/S23",
    "conwayslife": "B3/S23",
    "gameoflife": "B3/S23",
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "daynight": "B3678/S34678",
    "dayandnight": "B3678/S34678",
    "lifewithoutdeath": "B3/S012345678",
    "maze": "B3/S12345",
    "mazectric": "B3/S1234",
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "morley": "B368/S245",
    "move": "B368/S245",
    "replicator": "B1357/S1357",
    "diamoeba": "B35678/S5678",
    "coral": "B3/S45678",
    "anneal": "B4678/S35678",
    "drylife": "B37/S23",
    "pedestrianlife": "B38/S23",
}
_SPELLINGS = (
    r"b(?P<birth>[0-8]*)(?:[/_]?s(?P<survival>[0-8]*)|/)?",
    r"s(?P<survival>[0-8]*)[/_]?b(?P<birth>[0-8]*)",
    r"b(?P<birth>[0-8]*)/(?P<survival>[0-8]+)",
    r"s?(?P<survival>[0-8]*)/b?(?P<birth>[0-8]*)",
)
_OTHER_FAMILIES = {
    r"r\d+,.*": "a Larger than Life rule",
    r"[bs]?\d*/[bs]?\d*/[cg]?\d+|g\d+/?b\d*/?s\d*|b\d*s\d*[cg]\d+": "a Generations rule",
    r"[bs]?\d*/?[bs]?\d*[hv]": "a rule for a hexagonal or von Neumann neighbourhood",
    r"[bs]?[\d/_bs]*9[\d/_bs]*": "a rule that counts more than eight neighbours",
    r"[bs](\d[-aceijknqrtwyz]*)*[/_]?[bs](\d[-aceijknqrtwyz]*)*": (
        "an isotropic non-totalistic rule (Hensel notation)"
    ),
    r"w\d+": "a one-dimensional Wolfram rule",
}
_SUPPORTED = "lifegen runs Life-like rules such as B3/S23, on a plane or a torus"


class Rule(str):
    """A rule. As a string it is the standard spelling, such as `B3/S23:T35,52`."""

    birth: frozenset[int]
    survival: frozenset[int]
    topology: Topology | None
    transition: Transition

    def __new__(cls, spelling: str) -> Self:
        if isinstance(spelling, cls):
            return spelling
        if not isinstance(spelling, str) or len(spelling) > 200:
            raise InputError(f"expected a rule such as B3/S23, not {quoted(spelling)}")
        name, _, suffix = "".join(spelling.lower().split()).partition(":")
        birth, survival = _neighbour_counts(name, spelling)
        grid = topology_of(suffix, spelling) if suffix else None
        digits = ["".join(map(str, sorted(counts))) for counts in (birth, survival)]
        rule = super().__new__(cls, "B{}/S{}".format(*digits) + (f":{grid}" if grid else ""))
        rule.birth = birth
        rule.survival = survival
        rule.topology = grid
        rule.transition = LifeLike(birth, survival)
        return rule

    def overlaid(self, transition: Transition) -> "Rule":
        """The same rule in name, played with further states."""
        rule = copy.copy(self)
        rule.transition = transition
        return rule

    @property
    def masks(self) -> tuple[int, int]:
        """Birth and survival with bit n set for n neighbours."""
        return sum(1 << n for n in self.birth), sum(1 << n for n in self.survival)


def _neighbour_counts(name: str, spelling: str) -> tuple[frozenset[int], frozenset[int]]:
    name = re.sub(r"(?<=.)(history|super)$", "", name)  # Their odd states live by the plain rule.
    if "/" not in name:
        name = _NAMED.get(re.sub(r"[^a-z0-9]", "", name), name).lower()
    for form in _SPELLINGS:
        if match := re.fullmatch(form, name):
            birth, survival = match["birth"], match["survival"] or ""
            if "0" in birth:
                raise _refusal(spelling, "a B0 rule, which fills the empty plane")
            return frozenset(map(int, birth)), frozenset(map(int, survival))
    for form, family in _OTHER_FAMILIES.items():
        if re.fullmatch(form, name):
            raise _refusal(spelling, family)
    # No name is offered in its place: one letter apart, `tlife` and `life` are different rules.
    raise _refusal(spelling, "a rule table or an unknown name")


def _refusal(spelling: str, family: str) -> InputError:
    return InputError(f"unsupported rule {quoted(spelling)}: it is {family}; {_SUPPORTED}")


CONWAY = Rule("B3/S23")
