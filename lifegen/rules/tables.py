"""A rule file's `@TABLE`, which is turned into a tree."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from lifegen.base import limits
from lifegen.base.errors import InputError, did_you_mean, error_location, quoted
from lifegen.rules import matching, permuting
from lifegen.rules.matching import Choices
from lifegen.rules.neighbourhoods import HEXAGONAL, LINE, MOORE, VON_NEUMANN, bearings
from lifegen.rules.notation import checked_states
from lifegen.rules.trees import Tree

Lines = Iterable[tuple[int, str]]  # with their numbers, and without comments

_NEIGHBOURHOODS = {
    "vonneumann": (VON_NEUMANN, "C N E S W", "rotate4 rotate4reflect reflect_horizontal"),
    "moore": (
        MOORE,
        "C N NE E SE S SW W NW",
        "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    ),
    "hexagonal": (HEXAGONAL, "C N E SE S W NW", "rotate2 rotate3 rotate6 rotate6reflect"),
    "onedimensional": (LINE, "C W E", "reflect"),
}
_DESCRIPTORS = ("n_states", "neighborhood", "symmetries")
_DESCRIPTOR = re.compile(rf"({'|'.join(_DESCRIPTORS)})\s*:\s*(\S*).*")
_VARIABLE = re.compile(r"var\s+([^\s={]+)\s*=?\s*\{?(.*?)\}?")


def read(lines: Lines) -> Tree:
    described: dict[str, str] = {}
    table = None
    for number, line in lines:
        with error_location(line=number):
            if descriptor := _DESCRIPTOR.fullmatch(line):
                described[descriptor[1]] = descriptor[2]
                _check(described)
            else:
                table = table or _Table(described)
                table.add(line)
    return (table or _Table(described)).tree()


def _check(described: dict[str, str]) -> None:
    if not re.fullmatch(r"[0-9]{1,9}", states := described.get("n_states", "2")):
        raise InputError(f"n_states: expected a number, not {quoted(states)}")
    checked_states(states)
    if (name := described.get("neighborhood", "Moore")).lower() not in _NEIGHBOURHOODS:
        hint = "; use Moore, vonNeumann, hexagonal or oneDimensional"
        raise InputError(f"unknown neighborhood {quoted(name)}{hint}")
    known = ["none", "permute", *_NEIGHBOURHOODS[name.lower()][2].split()]
    if "neighborhood" in described and (wanted := described.get("symmetries", "none")) not in known:
        hint = did_you_mean(wanted, known, f"use {', '.join(known)}")
        raise InputError(f"{name} has no symmetries {quoted(wanted)}{hint}")


class _Table:
    def __init__(self, described: dict[str, str]) -> None:
        if missing := [name for name in _DESCRIPTORS if name not in described]:
            raise InputError(f"a table must begin by giving its {' and '.join(missing)}")
        self._states = int(described["n_states"])
        self._around, points, _ = _NEIGHBOURHOODS[described["neighborhood"].lower()]
        self._order = bearings(points)
        self._symmetries = described["symmetries"]
        self._variables: dict[str, list[int]] = {}
        self._transitions: dict[Choices, int] = {}  # The first that matches wins.
        self._spelled_out = 0

    def add(self, line: str) -> None:
        if variable := _VARIABLE.fullmatch(line):
            words = re.findall(r"[^\s,]+", variable[2])
            if not words:
                raise InputError(f"the variable {quoted(variable[1])} has no states")
            states = (state for word in words for state in self._states_of(word))
            self._variables[variable[1]] = list(dict.fromkeys(states))
            return
        words = (
            list(line) if line.isdecimal() and self._states <= 10 else re.findall(r"[^\s,]+", line)
        )
        if len(words) != len(self._order) + 1:
            count = len(self._order) + 1
            raise InputError(
                f"a transition has {count} entries here, and this one has {len(words)}"
            )
        self._add_transition(words)

    def _states_of(self, word: str) -> list[int]:
        if word in self._variables:
            return self._variables[word]
        if not re.fullmatch(r"[0-9]{1,9}", word):
            raise InputError(f"{quoted(word)} is neither a state nor a variable defined above")
        if int(word) >= self._states:
            raise InputError(f"there is no state {word}, as n_states is {self._states}")
        return [int(word)]

    def _add_transition(self, words: list[str]) -> None:
        """A variable that is used twice takes one value. The first by name changes fastest."""
        *inputs, output = words
        states = {word: self._states_of(word) for word in words}
        if len(states[output]) > 1 and output not in inputs:
            raise InputError(f"the result {quoted(output)} must also be one of the inputs")
        bound = sorted((word for word, uses in Counter(words).items() if uses > 1), reverse=True)
        self._count(math.prod(len(states[word]) for word in bound))
        free = {word: sum(1 << state for state in states[word]) for word in words}
        for values in product(*(states[word] for word in bound)):
            masks = free | {word: 1 << state for word, state in zip(bound, values, strict=True)}
            centre, *ring = (masks[word] for word in inputs)
            for image in _images(ring, self._symmetries):
                self._count(1)
                self._transitions.setdefault((centre, *image), masks[output].bit_length() - 1)
            self._count(-1)

    def _count(self, more: int) -> None:
        self._spelled_out += more
        if self._spelled_out > limits.TRANSITIONS:
            raise InputError(
                "with its variables and symmetries spelled out, the table is past the limit of "
                f"{limits.TRANSITIONS:,} transitions"
            )

    def tree(self) -> Tree:
        anything = (1 << self._states) - 1
        for state in range(self._states):  # With no match, a cell stays as it is.
            self._transitions.setdefault((1 << state, *self._around.size * [anything]), state)
        nodes_for = permuting.nodes_for if self._symmetries == "permute" else matching.nodes_for
        nodes = nodes_for(self._transitions, self._states)
        return Tree(nodes, self._order, self._around, self._states)


def _images(ring: Sequence[int], symmetries: str) -> Iterator[Sequence[int]]:
    """The neighbours, which are listed clockwise, under each of the symmetries."""
    if symmetries == "permute":  # `permuting.py` lets one order stand for them all.
        yield sorted(ring)
        return
    if symmetries == "reflect":
        yield from (ring, ring[::-1])
        return
    turns = int(re.sub(r"\D", "", symmetries) or 1)
    for shift in range(0, len(ring), len(ring) // turns):
        turned = [*ring[shift:], *ring[:shift]]
        yield turned
        if "reflect" in symmetries:
            yield [turned[0], *turned[:0:-1]]
