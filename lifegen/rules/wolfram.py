"""Parses Wolfram's one-dimensional rules, such as `W30`, for `rule.py`.

As in Golly, such a rule runs on the plane, and each generation adds a row below. A live cell stays
alive, and a dead one is born according to the three cells above it. Those three, read as a binary
number, pick one bit of the rule's number.
"""

import re

from lifegen.base.errors import InputError
from lifegen.rules.notation import NamedTransition
from lifegen.rules.transitions import BLOCK_COUNT, CENTRE_BIT, LookupTransition

_SPELLING = re.compile(r"(?:w|rule-?)(\d{1,9})", re.IGNORECASE | re.ASCII)
_LAST_NUMBER = 254
_TOP_ROW_SHIFT = 6  # The row above is the three highest of the nine bits in a block's index.


def read(text: str) -> NamedTransition | None:
    """Return the rule that a text such as `W30` or `rule30` names, or None for any other text."""
    match = _SPELLING.fullmatch(text)
    if not match:
        return None
    number = int(match[1])
    if number > 255:  # 255 is refused below, as it is odd.
        raise InputError(f"a Wolfram rule's number is from 0 to {_LAST_NUMBER}")
    if number % 2:
        raise InputError(
            "a Wolfram rule's number must be even; "
            "an odd one gives birth under three dead cells, and so would fill the plane"
        )
    table = bytes(
        bool(index & CENTRE_BIT or number >> (index >> _TOP_ROW_SHIFT) & 1)
        for index in range(BLOCK_COUNT)
    )
    return NamedTransition(f"W{number}", LookupTransition(table))
