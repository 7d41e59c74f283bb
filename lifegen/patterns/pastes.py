"""Finding the pattern in a forum post or a Markdown page."""

import re
from collections.abc import Iterator

from lifegen.base.files import error_at

_MOST_PROSE = 20_000  # characters before the pattern
_LONGEST_REMARK = 500  # before runs that have no header, and so could be part of anything

_OPENING = re.compile(r"(?im)\[code(?:=\w+)?\]|^[ \t]*+(?:```|~~~)[`~]*+[\w-]*+[ \t]*+$")
_CLOSING = re.compile(r"(?i)\[/code\]|```++|~~~++")
_HEADER = re.compile(r"(?i)(?<!\w)x[ \t]*+=[ \t]*+\d++[ \t,;]*+y[ \t]*+=[ \t]*+\d")
_BARE_RUNS = re.compile(r"(?<=[\s:`])(?=[bo]*+[\d$])(?=[\db$\n]*+o)[\dbo$][\dbo$\n]*+!")
_SIGN_OF_RUNS = re.compile(r"[bo]\$|\$\d*[bo]|\d[bo](?![a-z])")
_LAST_RUN = re.compile(r"[\s\dbo$A-X]!|[bo$A-X]\s*+\Z")
_SENTENCE = re.compile(r"(?im)^(?![ \t]*+(?:#|rule[ \t]*+[=:]))[^\n]+")
_RULE = re.compile(r"(?i)\bB\d++/S\d*+")
_COMMENT = re.compile(r"[ \t]*+[#!]")


def code_blocks(text: str) -> Iterator[str]:
    """What is in each `[code]` or fence, on the lines where it was."""
    start = 0
    while opening := _OPENING.search(text, start, _MOST_PROSE):
        start = opening.end()
        if _is_in_comment(text, opening.start()):
            continue
        closing = _CLOSING.search(text, start)
        yield _in_place(text, start, closing.start() if closing else len(text))
        start = closing.end() if closing else len(text)


def after_prose(text: str) -> str | None:
    """The RLE that follows a sentence, with any comments and rule between the two."""
    for header in _HEADER.finditer(text, 0, _MOST_PROSE):
        if not _is_in_comment(text, header.start()):
            pasted = _blanked(text[: header.start()]) + text[header.start() :]
            return pasted if _LAST_RUN.search(text, header.end()) else None
    runs = _BARE_RUNS.search(text, 0, _MOST_PROSE) if "!" in text else None
    if not runs or _is_in_comment(text, runs.start()) or runs.start() > _LONGEST_REMARK:
        return None
    if _SIGN_OF_RUNS.search(text, 0, runs.start()):  # Then these are the tail of damaged RLE.
        return None
    return _blanked(text[: runs.start()]) + text[runs.start() :]


def check_rule(text: str, part: str, rule: str) -> None:
    """Refuse to guess whether a rule named in the prose is meant for a pattern that has none."""
    if re.search(r"(?i)\br(?:ules?)?[ \t]*+[=:]", part):
        return
    for named in _RULE.finditer(text, 0, _MOST_PROSE):
        if named[0].upper() != rule:
            cause = f"it is unclear whether the pattern is for {named[0]}; give it a `rule =` line"
            raise error_at(text, named.start(), cause)


def _blanked(prose: str) -> str:
    """Only its comments and its rule, each in its place."""
    return _SENTENCE.sub(lambda line: " " * len(line[0]), prose)


def _is_in_comment(text: str, offset: int) -> bool:
    return bool(_COMMENT.match(text, text.rfind("\n", 0, offset) + 1))


def _in_place(text: str, start: int, end: int) -> str:
    return "\n" * text.count("\n", 0, start) + text[start:end]
