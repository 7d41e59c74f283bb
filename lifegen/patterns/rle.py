"""Run-length encoding, the format of LifeWiki, the forums and Golly."""

import re

from lifegen.base.errors import error_location
from lifegen.base.geometry import Box, Cell
from lifegen.life.colony import Colony, PatternMetadata, body_of, metadata_of, rule_of
from lifegen.patterns import runs
from lifegen.patterns.comments import (
    comment_lines,
    content_start,
    metadata_in,
    rule_at,
    tagged_lines,
)
from lifegen.patterns.saved import colony_from, generation_to_save, states_under
from lifegen.rules.rule import CONWAY, Rule, RuleContext
from lifegen.rules.topology import Topology

_RULE = r"(?:r|rules?)[ \t]*+[=:][ \t]*+(?P<rule>[^\n]*)"
_RULE_LINE = re.compile(rf"(?i)[ \t]*+{_RULE}")
_HEADER = re.compile(
    rf"""(?ix) [ \t]*+ x[ \t]*+=[ \t]*+ (?P<width>-?\d{{1,20}}+)? [ \t,;]*+
    (?:y[ \t]*+=[ \t]*+ (?P<height>-?\d{{1,20}}+)?)? [ \t,;]*+
    (?:(?!rule|r\b)\w{{1,9}}[ \t]*+=[ \t]*+ -?\d++ [ \t,;]*+)*+
    (?:\s*+{_RULE})?"""
)
# The header and the body on one line
_FOLDED_BODY = re.compile(r"(?<=\S)[ \t](?=[\dbo$][\dbo$ ]*+(?:!|(?<=[bo$])$)|[\d.$p-yA-X]++!)")
_BARE_BODY = re.compile(r"[ \t]*+(?=[^\n]*[\d$!]|[bo]++\n[\dbo$]*[\d$!])[\d$ \t]*+[bo.xyA!]")
_BARE_LINE = re.compile(r"[\dbo.xyA$ \t]*+(?:!|\n|\Z)")
_BARE_STATES = re.compile(r"[\d.$p-yA-X\s]++!")
_POSITION = re.compile(r"([+-]?\d{1,30})[ \t,]+([+-]?\d{1,30})\b")
_GENERATION = re.compile(r"\bGen[ \t]*+=[ \t]*+([+-]?\d{1,80})\b")


def has_header(text: str) -> bool:
    return bool(_HEADER.match(text, _start(text)))


def is_bare(text: str, rules: RuleContext) -> bool:
    """Whether this is a body with no header."""
    start = _start(text)
    has_letters = re.compile(r"[bo$!]").search(text, start)  # Dots and digits alone are a grid.
    is_binary = has_letters and _BARE_LINE.match(text, start) and _BARE_BODY.match(text, start)
    return bool(is_binary or (rules.default != CONWAY and _BARE_STATES.match(text, start)))


def _start(text: str) -> int:
    """Where the header or the body starts, after any comments and a rule on its own line."""
    start = content_start(text)
    rule = _RULE_LINE.match(text, start)
    return content_start(text, rule.end()) if rule else start


def read(text: str, rules: RuleContext) -> Colony:
    start = _start(text)
    header = _HEADER.match(text, start)
    body_start = _body_start(text, header) if header else start
    notes = list(tagged_lines(text[:body_start]))
    rule, spelling = _rule(text, header, notes, body_start, rules)
    alphabet = runs.Alphabet(states_under(rule, spelling))
    cells = runs.cells_in(text, body_start, alphabet, _corner(notes, header, rule.topology))
    with error_location(line=runs.line_of(text, body_start)):
        return colony_from(cells, rule, spelling, _metadata(notes))


def _body_start(text: str, header: re.Match[str]) -> int:
    folded = header["rule"] and _FOLDED_BODY.search(text, header.start("rule"), header.end())
    return folded.start() if folded else header.end()


def _rule(
    text: str,
    header: re.Match[str] | None,
    notes: list[re.Match[str]],
    end: int,
    rules: RuleContext,
) -> tuple[Rule, str]:
    spellings = [(note.start("rest"), note["rest"]) for note in notes if _names_rule(note)]
    if own_line := _RULE_LINE.match(text, content_start(text)):
        spellings.append((own_line.start("rule"), own_line["rule"].rstrip(" \t,;")))
    if header and (header["rule"] or "").strip():
        spellings.append((header.start("rule"), text[header.start("rule") : end].rstrip(" \t,;")))
    if not spellings:
        return rules.default, ""
    return rule_at(text, *spellings[-1], rules), spellings[-1][1]


def _names_rule(note: re.Match[str]) -> bool:
    """`#r` gives a rule. `#R` gives a position, unless what follows is no position."""
    if note["tag"] not in ("r", "R") or note.end("tag") == note.start("rest"):
        return False
    return bool(note["rest"]) and not _POSITION.match(note["rest"])


def _metadata(notes: list[re.Match[str]]) -> PatternMetadata:
    def lines(*tags: str) -> list[str]:
        return [note["rest"].strip() for note in notes if note["tag"] in tags]

    name, *more_names = lines("N") or [""]
    metadata = metadata_in([*more_names, *lines("C", "c", "D", "")], name, ", ".join(lines("O")))
    generation = _GENERATION.search(" ".join(lines("CXRLE")))
    return metadata._replace(generation=int(generation[1])) if generation else metadata


def _corner(
    notes: list[re.Match[str]], header: re.Match[str] | None, grid: Topology | None
) -> Cell:
    """The file column and row of the first run."""
    for note in sorted(notes, key=lambda note: note["tag"] != "CXRLE"):
        rest = note["rest"].partition("Pos")[2].lstrip(" =") if note["tag"] == "CXRLE" else ""
        if match := _POSITION.match(note["rest"] if note["tag"] in ("P", "R") else rest):
            return int(match[1]), int(match[2])
    if not grid:
        return 0, 0
    # Golly centres a pattern whose stated size fits the grid, and starts any other at its corner.
    width, height = (int(header[side] or 0) if header else 0 for side in ("width", "height"))
    if not (0 < width <= (grid.width or width) and 0 < height <= (grid.height or height)):
        width, height = grid.width, grid.height
    return -(width // 2), -(height // 2)


def write(colony: Colony) -> str:
    cells = body_of(colony).listed().in_reading_order()
    box = cells.box or Box(0, -1, 1, 0)
    generation = generation_to_save(colony)
    age = "" if generation is None else f" Gen={generation}"
    alphabet = runs.Alphabet(rule_of(colony).transition.states)
    places = cells.xs - box.x0, box.y1 - cells.ys
    return (
        f"#CXRLE Pos={box.x0},{-box.y1}{age}\n"  # Golly heeds this only on the first line.
        + comment_lines(metadata_of(colony), "#C ", name="#N ", author="#O ")
        + f"x = {box.width}, y = {box.height}, rule = {colony.rule}\n"
        + (runs.spelled(*places, cells.states, alphabet) if cells.box else "")
        + "!\n"
    )
