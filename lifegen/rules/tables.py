"""Reads the `@TABLE` section of a rule file into a `Tree`.

    n_states:3
    neighborhood:vonNeumann
    symmetries:rotate4
    var a={1,2}
    0,a,0,0,0,a

After three descriptors come variables, which are sets of states, and transitions. A transition is
the state of a cell, those of its neighbours clockwise from north, and the cell's next state. The
first transition that matches wins, and a cell that none matches stays as it is.

This module expands the variables and symmetries. `matching.py` builds the tree.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError, did_you_mean, error_location, quote_value
from lifegen.rules.matching import StateMasks, build_nodes, build_permuted_nodes
from lifegen.rules.neighbourhoods import (
    HEXAGONAL,
    MOORE,
    ONE_DIMENSIONAL,
    VON_NEUMANN,
    Neighbourhood,
    compass_offsets,
)
from lifegen.rules.notation import parse_state_count
from lifegen.rules.trees import Tree


class _Layout(NamedTuple):
    """Says what one value of the descriptor `neighborhood` means."""

    neighbourhood: Neighbourhood
    order: str  # the compass points of a transition's inputs
    symmetries: str  # those that it allows besides `none` and `permute`


_LAYOUTS = {
    "vonneumann": _Layout(VON_NEUMANN, "C N E S W", "rotate4 rotate4reflect reflect_horizontal"),
    "moore": _Layout(
        MOORE,
        "C N NE E SE S SW W NW",
        "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    ),
    "hexagonal": _Layout(HEXAGONAL, "C N E SE S W NW", "rotate2 rotate3 rotate6 rotate6reflect"),
    "onedimensional": _Layout(ONE_DIMENSIONAL, "C W E", "reflect"),
}
_DESCRIPTOR_NAMES = ("n_states", "neighborhood", "symmetries")
# `n_states:3`. Anything after the value is ignored.
_DESCRIPTOR = re.compile(rf"(?P<name>{'|'.join(_DESCRIPTOR_NAMES)})\s*:\s*(?P<value>\S*).*")
# `var a={1,2}`. The equals sign and the braces may be left out.
_VARIABLE = re.compile(r"var\s+(?P<name>[^\s={]+)\s*=?\s*\{?(?P<states>.*?)\}?")
_WORD = re.compile(r"[^\s,]+")
_NUMBER = re.compile(r"[0-9]{1,9}")


def read(lines: Iterable[tuple[int, str]]) -> Tree:
    """Return the tree for the table in a section's lines."""
    descriptors: dict[str, str] = {}
    other_lines = []
    # As in Golly, a descriptor holds for the whole table wherever it stands, and the last one wins.
    for number, line in lines:
        if descriptor := _DESCRIPTOR.fullmatch(line):
            descriptors[descriptor["name"]] = descriptor["value"]
            with error_location(line=number):
                _check_descriptors(descriptors)
        else:
            other_lines.append((number, line))
    with error_location(line=other_lines[0][0] if other_lines else 0):
        table = _Table(descriptors)
    for number, line in other_lines:
        with error_location(line=number):
            table.add_line(line)
    return table.build_tree()


def _check_descriptors(descriptors: dict[str, str]) -> None:
    """Check the descriptors that have been read so far."""
    states = descriptors.get("n_states", "2")
    if not _NUMBER.fullmatch(states):
        raise InputError(f"n_states: expected a number, not {quote_value(states)}")
    parse_state_count(states)
    if "neighborhood" not in descriptors:
        return
    name = descriptors["neighborhood"]
    if name.lower() not in _LAYOUTS:
        hint = "; use Moore, vonNeumann, hexagonal or oneDimensional"
        raise InputError(f"unknown neighborhood {quote_value(name)}{hint}")
    known = ["none", "permute", *_LAYOUTS[name.lower()].symmetries.split()]
    symmetries = descriptors.get("symmetries", "none")
    if symmetries not in known:
        hint = did_you_mean(symmetries, known, f"use {', '.join(known)}")
        raise InputError(f"{name} has no symmetries {quote_value(symmetries)}{hint}")


def _check_transition_count(count: int) -> None:
    if count > limits.TRANSITIONS:
        raise InputError(
            "with its variables and symmetries spelled out, the table is past the limit of "
            f"{limits.TRANSITIONS:,} transitions"
        )


class _Table:
    """Collects a table's variables and transitions line by line, and then builds its tree."""

    def __init__(self, descriptors: dict[str, str]) -> None:
        if missing := [name for name in _DESCRIPTOR_NAMES if name not in descriptors]:
            raise InputError(f"a table must begin by giving its {' and '.join(missing)}")
        layout = _LAYOUTS[descriptors["neighborhood"].lower()]
        self._states = int(descriptors["n_states"])
        self._neighbourhood = layout.neighbourhood
        self._order = compass_offsets(layout.order)
        self._symmetries = descriptors["symmetries"]
        self._variables: dict[str, list[int]] = {}
        self._transitions: dict[StateMasks, int] = {}  # The first that matches wins.
        self._expanded_count = 0

    def add_line(self, line: str) -> None:
        """Add a variable or a transition."""
        if variable := _VARIABLE.fullmatch(line):
            self._add_variable(variable["name"], _WORD.findall(variable["states"]))
        elif line.isdecimal() and self._states <= 10:  # States of one digit need no commas.
            self._add_transition(list(line))
        else:
            self._add_transition(_WORD.findall(line))

    def _add_variable(self, name: str, words: list[str]) -> None:
        if not words:
            raise InputError(f"the variable {quote_value(name)} has no states")
        states = (state for word in words for state in self._states_of(word))
        self._variables[name] = list(dict.fromkeys(states))

    def _states_of(self, word: str) -> list[int]:
        """Return the states that a number or the name of a variable stands for."""
        if word in self._variables:
            return self._variables[word]
        if not _NUMBER.fullmatch(word):
            raise InputError(f"{quote_value(word)} is neither a state nor a variable defined above")
        if int(word) >= self._states:
            raise InputError(f"there is no state {word}, as n_states is {self._states}")
        return [int(word)]

    def _add_transition(self, words: list[str]) -> None:
        """Add a transition for each value of a line's bound variables, and for each symmetry.

        A variable is bound if the line uses it more than once, and then it has the same value each
        time. The first by name changes fastest.
        """
        expected = len(self._order) + 1
        if len(words) != expected:
            raise InputError(
                f"a transition has {expected} entries here, and this one has {len(words)}"
            )
        *inputs, output = words
        states = {word: self._states_of(word) for word in words}
        if len(states[output]) > 1 and output not in inputs:
            raise InputError(f"the result {quote_value(output)} must also be one of the inputs")
        bound = sorted((word for word, uses in Counter(words).items() if uses > 1), reverse=True)
        # Each combination gives at least one transition, so a huge line is refused before any work.
        combinations = math.prod(len(states[word]) for word in bound)
        _check_transition_count(self._expanded_count + combinations)
        free_masks = {word: _make_mask(states[word]) for word in words}
        for values in product(*(states[word] for word in bound)):
            bound_masks = {word: 1 << state for word, state in zip(bound, values, strict=True)}
            masks = free_masks | bound_masks
            centre, *neighbours = (masks[word] for word in inputs)
            next_state = masks[output].bit_length() - 1
            for arrangement in _apply_symmetries(neighbours, self._symmetries):
                self._expanded_count += 1
                _check_transition_count(self._expanded_count)
                self._transitions.setdefault((centre, *arrangement), next_state)

    def build_tree(self) -> Tree:
        any_neighbours = self._neighbourhood.size * [_make_mask(range(self._states))]
        for state in range(self._states):  # With no match, a cell stays as it is.
            self._transitions.setdefault((1 << state, *any_neighbours), state)
        if self._symmetries == "permute":
            nodes = build_permuted_nodes(self._transitions, self._states)
        else:
            nodes = build_nodes(self._transitions, self._states)
        return Tree(nodes, self._order, self._neighbourhood, self._states)


def _make_mask(states: Iterable[int]) -> int:
    """Return an integer with a bit set for each of these distinct states."""
    return sum(1 << state for state in states)


def _apply_symmetries(neighbours: Sequence[int], symmetries: str) -> Iterator[Sequence[int]]:
    """Yield the neighbours, which are listed clockwise, in each order that the symmetries allow."""
    if symmetries == "permute":  # One order stands for them all.
        yield sorted(neighbours)
        return
    if symmetries == "reflect":  # in one dimension
        yield from (neighbours, neighbours[::-1])
        return
    rotations = int(re.sub(r"\D", "", symmetries) or 1)  # the 4 of `rotate4reflect`
    for shift in range(0, len(neighbours), len(neighbours) // rotations):
        north, *others = *neighbours[shift:], *neighbours[:shift]
        yield [north, *others]
        if "reflect" in symmetries:
            yield [north, *reversed(others)]
