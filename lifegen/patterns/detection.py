"""Works out which format a text is in, and which part of it is the pattern, for `files.py`.

Formats that have a header are tried first. The others are guessed from the look of the text, in an
order that matters, since a short text can look like more than one.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import chain

from lifegen.base.errors import InputError
from lifegen.base.files import make_error_at
from lifegen.life.colony import Colony
from lifegen.patterns import apgcode, grid, life1, lists, macrocell, mcell, pastes, rle, tables
from lifegen.patterns.comments import find_content_start
from lifegen.rules.rule import RuleContext

Recogniser = Callable[[str], bool]
Reader = Callable[[str, RuleContext], Colony]
Formats = list[tuple[Recogniser, Reader]]

_FORMATS_WITH_HEADERS: Formats = [
    (macrocell.recognises, macrocell.read),
    (mcell.recognises, mcell.read),
    (rle.has_header, rle.read),
    (life1.recognises, life1.read),
]
# Symbols that a grid could have too, up to a count, a `$` or a `!` that only RLE has: `bo\nbo$`.
_START_OF_RUNS = re.compile(r"(?=[.\s]*+[bo$])[.bo01\s]*+(?:[2-9$]|(?<!\n)!)")


def find_reader(text: str, rules: RuleContext) -> tuple[Reader, str] | None:
    """Return the reader for a text and the part to give it, or None if there is no pattern."""
    if _is_web_page(text):
        return None
    if read := _choose_reader(_FORMATS_WITH_HEADERS, text):
        return read, text
    for part in chain(pastes.find_code_blocks(text), [text]):
        if read := _choose_reader(_FORMATS_WITH_HEADERS + _list_guessed_formats(rules), part):
            return read, part
        if pasted := pastes.find_rle_after_prose(part):
            return rle.read, pasted
        if tables.recognises(part):
            return tables.read, part
    return None


def make_no_pattern_error(text: str) -> InputError:
    """Return the error for a text that `find_reader` has no reader for."""
    if not text.strip():
        return InputError("no pattern here: it is empty")
    if _is_web_page(text):
        cause = "this is a web page; save the raw pattern file instead"
    else:
        cause = "expected RLE, a grid, a list of cells, macrocell, MCell, Life 1.05 or an apgcode"
    return make_error_at(text, find_content_start(text), f"no pattern here: {cause}")


def _list_guessed_formats(rules: RuleContext) -> Formats:
    """Return the formats that have no header, in the order in which they are tried."""
    return [
        (apgcode.recognises, apgcode.read),
        (_is_grid_and_not_rle, grid.read),
        (partial(rle.is_headerless, rules=rules), rle.read),
        (lists.recognises, lists.read),
    ]


def _choose_reader(formats: Formats, text: str) -> Reader | None:
    return next((read for recognises, read in formats if recognises(text)), None)


def _is_grid_and_not_rle(text: str) -> bool:
    """Return whether a text is a grid. A first line of `o` could also open RLE that was wrapped."""
    return grid.recognises(text) and not _START_OF_RUNS.match(text, find_content_start(text))


def _is_web_page(text: str) -> bool:
    return text[:1000].lstrip().startswith("<")
