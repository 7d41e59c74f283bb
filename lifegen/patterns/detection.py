"""Works out which format a text is in, and which part of it is the pattern.

Formats that have a header are tried first. The others are told by the look of the text, in an order
that matters, since a short text can look like more than one. The pattern may have been pasted along
with some prose:

    Look what I found:               Try this: bo$2bo$3o!               Glider
    [code]                                                              .O.
    x = 3, y = 3                                                        ..O
    bo$2bo$3o!                                                          OOO
    [/code]

The part that is read stays on the same lines, so that errors give the right line numbers.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from lifegen.base.errors import InputError
from lifegen.base.files import make_error_at
from lifegen.life.colony import Colony
from lifegen.patterns import apgcode, grid, life1, lists, macrocell, mcell, rle, tables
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

MOST_PROSE = 20_000  # characters before the pattern
_LONGEST_REMARK = 500  # before runs that have no header, and so could be part of anything
_MOST_TITLES = 4  # lines above a grid
_FEWEST_LETTERS_IN_A_TITLE = 3  # different ones, since a row may have two

# `[code]`, `[code=text]`, or a line with a Markdown fence such as `~~~rle`.
_BLOCK_OPENING = re.compile(r"(?im)\[code(?:=\w+)?\]|^[ \t]*+(?:```|~~~)[`~]*+[\w-]*+[ \t]*+$")
_BLOCK_CLOSING = re.compile(r"(?i)\[/code\]|```++|~~~++")
# The start of an RLE header, anywhere in a line: `x = 3, y = 3`.
_RLE_HEADER = re.compile(r"(?i)(?<!\w)x[ \t]*+=[ \t]*+\d++[ \t,;]*+y[ \t]*+=[ \t]*+\d")
# `bo$2bo$3o!` after a space, a colon or a backtick. It needs an `o`, and a count or a `$`, so that
# the word `boo!` does not match.
_HEADERLESS_RUNS = re.compile(r"(?<=[\s:`])(?=[bo]*+[\d$])(?=[\db$\n]*+o)[\dbo$][\dbo$\n]*+!")
_SIGN_OF_RUNS = re.compile(r"[bo]\$|\$\d*[bo]|\d[bo](?![a-z])")  # `o$`, `$2b` or `3o`
_END_OF_RUNS = re.compile(r"[\s\dbo$A-X]!|[bo$A-X]\s*+\Z")  # `o!`, or `o` at the end of the text
# A line that is neither a `#` comment nor a `rule = B36/S23`.
_PROSE_LINE = re.compile(r"(?im)^(?![ \t]*+(?:#|rule[ \t]*+[=:]))[^\n]+")
_COMMENT_START = re.compile(r"[ \t]*+[#!]")


def find_reader(text: str, rules: RuleContext) -> tuple[Reader, str] | None:
    """Return the reader for a text and the part to give it, or None if there is no pattern."""
    if _is_web_page(text):
        return None
    if read := _choose_reader(_FORMATS_WITH_HEADERS, text):
        return read, text
    for part in chain(_find_code_blocks(text), [text]):
        if read := _choose_reader(_FORMATS_WITH_HEADERS + _list_guessed_formats(rules), part):
            return read, part
        if pasted := _find_rle_after_prose(part):
            return rle.read, pasted
        if tables.recognises(part):
            return tables.read, part
        if titled := _find_grid_after_titles(part):
            return grid.read, titled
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
        (_is_table_of_symbols, tables.read),
        (partial(rle.is_headerless, rules=rules), rle.read),
        (lists.recognises, lists.read),
    ]


def _choose_reader(formats: Formats, text: str) -> Reader | None:
    return next((read for recognises, read in formats if recognises(text)), None)


def _is_grid_and_not_rle(text: str) -> bool:
    """Return whether a text is a grid. A first line of `o` could also open RLE that was wrapped."""
    return grid.recognises(text) and not _START_OF_RUNS.match(text, find_content_start(text))


def _is_table_of_symbols(text: str) -> bool:
    """Return whether a text is a table such as `o,.,o`, which could pass for damaged RLE."""
    lines = grid.sample_lines(text)
    is_like_rle = not grid.has_separate_symbols(lines) or "$" in text or text.rstrip()[-1:] == "!"
    return not is_like_rle and tables.recognises(text)


def _is_web_page(text: str) -> bool:
    return text[:1000].lstrip().startswith("<")


def _find_code_blocks(text: str) -> Iterator[str]:
    """Yield what is in each `[code]` or fence, after a blank line for each line before it."""
    start = 0
    while opening := _BLOCK_OPENING.search(text, start, MOST_PROSE):
        start = opening.end()
        if _is_in_comment(text, opening.start()):
            continue
        closing = _BLOCK_CLOSING.search(text, start)
        end = closing.start() if closing else len(text)
        yield "\n" * text.count("\n", 0, start) + text[start:end]
        start = closing.end() if closing else len(text)


def _find_rle_after_prose(text: str) -> str | None:
    """Return the text with the prose before its RLE blanked out, or None if it has no such RLE."""
    for header in _RLE_HEADER.finditer(text, 0, MOST_PROSE):
        if not _is_in_comment(text, header.start()):
            has_runs = _END_OF_RUNS.search(text, header.end())
            return _blank_prose_before(text, header.start()) if has_runs else None
    runs = _HEADERLESS_RUNS.search(text, 0, MOST_PROSE) if "!" in text else None
    if not runs or _is_in_comment(text, runs.start()) or runs.start() > _LONGEST_REMARK:
        return None
    if _SIGN_OF_RUNS.search(text, 0, runs.start()):  # Then these are the tail of damaged RLE.
        return None
    return _blank_prose_before(text, runs.start())


def _find_grid_after_titles(text: str) -> str | None:
    """Return the text with the titles above its grid as comments, or None if it is no grid."""
    start = end = find_content_start(text)
    for _ in range(_MOST_TITLES):
        title = text[end : end + _LONGEST_REMARK].partition("\n")[0]
        if "$" in title or len(set(filter(str.isalpha, title))) < _FEWEST_LETTERS_IN_A_TITLE:
            break
        end = find_content_start(text, min(len(text), end + len(title) + 1))
    if end == start:
        return None
    titled = text[:start] + re.sub(r"(?m)^(?![!#])(?=.*\n)", "!", text[start:end]) + text[end:]
    rows = [line.text for line in grid.sample_lines(titled)]
    is_grid = len(rows) > 1 and all(map(grid.is_row, rows[1:])) and _is_grid_and_not_rle(titled)
    return titled if is_grid else None


def _blank_prose_before(text: str, offset: int) -> str:
    """Return a text with spaces for all before `offset`, apart from comments and a rule's line."""
    blanked = _PROSE_LINE.sub(lambda line: " " * len(line[0]), text[:offset])
    return blanked + text[offset:]


def _is_in_comment(text: str, offset: int) -> bool:
    line_start = text.rfind("\n", 0, offset) + 1
    return bool(_COMMENT_START.match(text, line_start))
