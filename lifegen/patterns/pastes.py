"""Finds the pattern in a pasted forum post or Markdown page, for `detection.py`.

    Look what I found:               Try this: bo$2bo$3o!
    [code]
    x = 3, y = 3
    bo$2bo$3o!
    [/code]

The part that is returned stays on the same lines, so that errors give the right line numbers.
"""

import re
from collections.abc import Iterator

from lifegen.base.files import make_error_at

_MOST_PROSE = 20_000  # characters before the pattern
_LONGEST_REMARK = 500  # before runs that have no header, and so could be part of anything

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
_RULE_KEY = re.compile(r"(?i)\br(?:ules?)?[ \t]*+[=:]")  # `rule =`, `Rules:` or `r=`
_RULE_NOTATION = re.compile(r"(?i)\bB\d++/S\d*+")  # `B36/S23`
_COMMENT_START = re.compile(r"[ \t]*+[#!]")


def find_code_blocks(text: str) -> Iterator[str]:
    """Yield what is in each `[code]` or fence, after a blank line for each line before it."""
    start = 0
    while opening := _BLOCK_OPENING.search(text, start, _MOST_PROSE):
        start = opening.end()
        if _is_in_comment(text, opening.start()):
            continue
        closing = _BLOCK_CLOSING.search(text, start)
        end = closing.start() if closing else len(text)
        yield "\n" * text.count("\n", 0, start) + text[start:end]
        start = closing.end() if closing else len(text)


def find_rle_after_prose(text: str) -> str | None:
    """Return the text with the prose before its RLE blanked out, or None if it has no such RLE."""
    for header in _RLE_HEADER.finditer(text, 0, _MOST_PROSE):
        if not _is_in_comment(text, header.start()):
            has_runs = _END_OF_RUNS.search(text, header.end())
            return _blank_prose_before(text, header.start()) if has_runs else None
    runs = _HEADERLESS_RUNS.search(text, 0, _MOST_PROSE) if "!" in text else None
    if not runs or _is_in_comment(text, runs.start()) or runs.start() > _LONGEST_REMARK:
        return None
    if _SIGN_OF_RUNS.search(text, 0, runs.start()):  # Then these are the tail of damaged RLE.
        return None
    return _blank_prose_before(text, runs.start())


def check_rule_in_prose(text: str, pattern: str, rule: str) -> None:
    """Refuse to guess whether a rule named in the prose is meant for a pattern that gives none.

    `pattern` is the part of `text` that was read, and `rule` is the rule that it was read with.
    """
    if _RULE_KEY.search(pattern):
        return
    for named in _RULE_NOTATION.finditer(text, 0, _MOST_PROSE):
        if named[0].upper() != rule:
            cause = f"it is unclear whether the pattern is for {named[0]}; give it a `rule =` line"
            raise make_error_at(text, named.start(), cause)


def _blank_prose_before(text: str, offset: int) -> str:
    """Return a text with spaces for all before `offset`, apart from comments and a rule's line."""
    blanked = _PROSE_LINE.sub(lambda line: " " * len(line[0]), text[:offset])
    return blanked + text[offset:]


def _is_in_comment(text: str, offset: int) -> bool:
    line_start = text.rfind("\n", 0, offset) + 1
    return bool(_COMMENT_START.match(text, line_start))
