"""Reads and writes run-length encoding (RLE), the format of LifeWiki, the forums and Golly.

    #CXRLE Pos=-1,-1 Gen=100
    #N Glider
    x = 3, y = 3, rule = B3/S23
    bo$2bo$3o!

Comments come first. Golly's `#CXRLE` line gives the top left corner and the generation. Then come a
header, which may be missing, and the body. This module handles all but the body's runs, which are
in `runs.py`.
"""

import re
from typing import NamedTuple

from lifegen.base.errors import error_location
from lifegen.base.geometry import Box, Cell
from lifegen.life.colony import Colony, PatternMetadata, body_of, metadata_of, rule_of
from lifegen.patterns import runs
from lifegen.patterns.comments import (
    find_content_start,
    find_tagged_lines,
    format_comments,
    make_metadata,
    parse_rule_at,
)
from lifegen.patterns.conversion import choose_generation_to_save, count_file_states, make_colony
from lifegen.rules.rule import CONWAY, RuleContext
from lifegen.rules.topology import Topology

_RULE = r"(?:r|rules?)[ \t]*+[=:][ \t]*+(?P<rule>[^\n]*)"  # `rule = B3/S23`, to the end of the line
_RULE_LINE = re.compile(rf"(?i)[ \t]*+{_RULE}")
# `x = 3, y = 3, rule = B3/S23`. All after `x =` is optional. Other keys with numbers, such as
# `h = 0`, are skipped, and the rule may be on a later line.
_HEADER = re.compile(
    rf"""(?ix) [ \t]*+ x[ \t]*+=[ \t]*+ (?P<width>-?\d{{1,20}}+)? [ \t,;]*+
    (?:y[ \t]*+=[ \t]*+ (?P<height>-?\d{{1,20}}+)?)? [ \t,;]*+
    (?:(?!rule|r\b)\w{{1,9}}[ \t]*+=[ \t]*+ -?\d++ [ \t,;]*+)*+
    (?:\s*+{_RULE})?"""
)
# The space before a body that is on the header's line: the one in `B3/S23 bo$2bo$3o!`.
_SPACE_BEFORE_BODY = re.compile(
    r"(?<=\S)[ \t](?=[\dbo$][\dbo$ ]*+(?:!|(?<=[bo$])$)|[\d.$p-yA-X]++!)"
)
# With no header, the first line of a two-state body must match all three of these.
# It has only the symbols of runs, up to a `!` or its end: `bo$2bo$3o!`.
_ONLY_RUNS = re.compile(r"[\dbo.xyA$ \t]*+(?:!|\n|\Z)")
# It reaches a state or a `!`, and has a count, a `$` or a `!`, as in `3o`. If the line is only `b`
# and `o`, the next may have that instead: `bo\n2o`.
_START_OF_RUNS = re.compile(r"[ \t]*+(?=[^\n]*[\d$!]|[bo]++\n[\dbo$]*[\d$!])[\d$ \t]*+[bo.xyA!]")
# One of these is on it or follows, since dots and digits alone are a grid.
_RLE_SYMBOL = re.compile(r"[bo$!]")
_MULTI_STATE_RUNS = re.compile(r"[\d.$p-yA-X\s]++!")  # `.A$2B.pA!`
_POSITION = re.compile(r"([+-]?\d{1,30})[ \t,]+([+-]?\d{1,30})\b")  # `-1,-1` or `10 20`
_GENERATION = re.compile(r"\bGen[ \t]*+=[ \t]*+([+-]?\d{1,80})\b")  # `Gen=100`

_EMPTY_BOX = Box(0, -1, 1, 0)  # Its width and height are 0, and its top left corner is (0, 0).


class _RuleSpelling(NamedTuple):
    """Holds a rule as it is written in a file, and its offset there."""

    offset: int
    text: str


def has_header(text: str) -> bool:
    return bool(_HEADER.match(text, _skip_comments_and_rule(text)))


def is_headerless(text: str, rules: RuleContext) -> bool:
    """Return whether a text is a body with no header.

    A multi-state body counts only if the config gives a rule that has more than two states.
    """
    start = _skip_comments_and_rule(text)
    is_two_state = (
        _RLE_SYMBOL.search(text, start)
        and _ONLY_RUNS.match(text, start)
        and _START_OF_RUNS.match(text, start)
    )
    if is_two_state:
        return True
    return rules.default != CONWAY and bool(_MULTI_STATE_RUNS.match(text, start))


def _skip_comments_and_rule(text: str) -> int:
    """Return where the header or the body starts, after any comments and a rule on its own line."""
    start = find_content_start(text)
    rule_line = _RULE_LINE.match(text, start)
    return find_content_start(text, rule_line.end()) if rule_line else start


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony in RLE, with or without a header."""
    start = _skip_comments_and_rule(text)
    header = _HEADER.match(text, start)
    body_start = _find_body_start(text, header) if header else start
    comments = list(find_tagged_lines(text[:body_start]))
    if found := _find_rule_text(text, header, comments, body_start):
        rule_text = found.text
        rule = parse_rule_at(text, found.offset, rule_text, rules)
    else:
        rule_text = ""
        rule = rules.default
    alphabet = runs.Alphabet(count_file_states(rule, rule_text))
    corner = _find_top_left(comments, header, rule.topology)
    cells = runs.decode_runs(text, body_start, alphabet, corner)
    with error_location(line=runs.find_first_line_number(text, body_start)):
        return make_colony(cells, rule, _read_metadata(comments), rule_text)


def _find_body_start(text: str, header: re.Match[str]) -> int:
    """Return where the header ends. A body on the same line would pass for part of its rule."""
    if not header["rule"]:
        return header.end()
    space = _SPACE_BEFORE_BODY.search(text, header.start("rule"), header.end())
    return space.start() if space else header.end()


def _find_rule_text(
    text: str, header: re.Match[str] | None, comments: list[re.Match[str]], body_start: int
) -> _RuleSpelling | None:
    """Return the rule in the header, or else on a line of its own, or else in the last `#r`."""
    if header and header["rule"] and header["rule"].strip():
        offset = header.start("rule")
        return _RuleSpelling(offset, text[offset:body_start].rstrip(" \t,;"))
    if own_line := _RULE_LINE.match(text, find_content_start(text)):
        return _RuleSpelling(own_line.start("rule"), own_line["rule"].rstrip(" \t,;"))
    for comment in reversed(comments):
        if _gives_rule(comment):
            return _RuleSpelling(comment.start("rest"), comment["rest"])
    return None


def _gives_rule(comment: re.Match[str]) -> bool:
    """Return whether a comment is `#r` or `#R`, a space, and then anything but a position."""
    has_space = comment.end("tag") < comment.start("rest")
    if comment["tag"] not in ("r", "R") or not has_space:
        return False
    return bool(comment["rest"]) and not _POSITION.match(comment["rest"])


def _read_metadata(comments: list[re.Match[str]]) -> PatternMetadata:
    """Return the name (`#N`), the authors (`#O`), the remarks and the generation."""

    def find_texts(*tags: str) -> list[str]:
        return [comment["rest"].strip() for comment in comments if comment["tag"] in tags]

    name, *other_names = find_texts("N") or [""]
    remarks = [*other_names, *find_texts("C", "c", "D", "")]
    metadata = make_metadata(remarks, name, author=", ".join(find_texts("O")))
    generation = _GENERATION.search(" ".join(find_texts("CXRLE")))
    return metadata._replace(generation=int(generation[1])) if generation else metadata


def _find_top_left(
    comments: list[re.Match[str]], header: re.Match[str] | None, grid: Topology | None
) -> Cell:
    """Return the column and the row, counted downwards, at which the first run starts."""
    positions = [
        comment["rest"].partition("Pos")[2].lstrip(" =")
        for comment in comments
        if comment["tag"] == "CXRLE"
    ]
    positions += [comment["rest"] for comment in comments if comment["tag"] in ("P", "R")]
    for position in positions:
        if match := _POSITION.match(position):
            return int(match[1]), int(match[2])
    if not grid:
        return 0, 0
    # Golly centres a pattern whose stated size fits the grid, and starts any other at its corner.
    width = int(header["width"] or 0) if header else 0
    height = int(header["height"] or 0) if header else 0
    if not (_fits_side(width, grid.width) and _fits_side(height, grid.height)):
        width, height = grid.width, grid.height
    return -(width // 2), -(height // 2)


def _fits_side(length: int, side: int) -> bool:
    """Return whether a length was stated and fits a side of a grid. A side of 0 is unbounded."""
    return length > 0 and (side == 0 or length <= side)


def write(colony: Colony) -> str:
    """Return a colony as RLE, with its position and any generation in a `#CXRLE` line."""
    cells = body_of(colony).to_cells().in_reading_order()
    box = cells.box or _EMPTY_BOX
    position = f"#CXRLE Pos={box.x0},{-box.y1}"  # Golly heeds this only on the first line.
    generation = choose_generation_to_save(colony)
    if generation is not None:
        position += f" Gen={generation}"
    comments = format_comments(metadata_of(colony), "#C ", name_tag="#N ", author_tag="#O ")
    header = f"x = {box.width}, y = {box.height}, rule = {colony.rule}"
    body = ""
    if cells.box:
        alphabet = runs.Alphabet(rule_of(colony).transition.states)
        body = runs.encode_runs(cells.xs - box.x0, box.y1 - cells.ys, cells.states, alphabet)
    return f"{position}\n{comments}{header}\n{body}!\n"
