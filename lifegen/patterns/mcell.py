"""Reads the `.mcl` files of MCell, or Mirek's Cellebration.

    #MCell 4.20
    #GAME Life
    #RULE 23/3
    #BOARD 100x100
    #WRAP 1
    #D A glider on a torus
    #L .A$..A$3A

Every line has a tag. The cells follow `#L`, in runs like those of RLE (see `runs.py`).
"""

import re

from lifegen.base.errors import error_location
from lifegen.base.files import locate_offset, make_error_at
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony
from lifegen.patterns import runs
from lifegen.patterns.comments import make_metadata, parse_rule_at
from lifegen.patterns.conversion import make_colony
from lifegen.rules.rule import CONWAY, Rule, RuleContext
from lifegen.rules.topology import parse_topology

# Any line that is not blank, such as `#RULE 23/3`. If it has no `#`, its tag is None.
_LINE = re.compile(r"(?m)^[ \t]*+(?:#(?P<tag>\w*+)[ \t]*+|(?=\S))(?P<rest>[^\n]*)")
_BOARD = re.compile(r"(\d{1,10})x(\d{1,10})\s*")  # `100x100`
_KNOWN_GAMES = ("", "life", "generations", "larger than life")  # families of rules
_STATE_PREFIXES = "abcdefghij"  # where RLE has p to y


def recognises(text: str) -> bool:
    return text[:200].lstrip().lower().startswith("#mcell")


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony in an MCell file, on a bounded grid if the file gives a board."""
    lines = list(_LINE.finditer(text))
    last_by_tag = {_tag_of(line): line for line in lines}
    for line in lines:
        _check_line(line, has_rule_for_golly="GOLLY" in last_by_tag)
    rule = _read_rule(last_by_tag, rules)
    only_runs = _LINE.sub(_keep_only_runs, text)
    cells = runs.decode_runs(only_runs, 0, runs.Alphabet(rule.transition.states, _STATE_PREFIXES))
    metadata = make_metadata(line["rest"] for line in lines if _tag_of(line) == "D")
    return make_colony(_centre_on_board(cells, rule), rule, metadata)


def _tag_of(line: re.Match[str]) -> str:
    return (line["tag"] or "").upper()


def _keep_only_runs(line: re.Match[str]) -> str:
    """Return a line's runs, if any. They keep their columns, so that errors point at them."""
    return line["rest"].rjust(len(line[0])) if _tag_of(line) == "L" else ""


def _check_line(line: re.Match[str], has_rule_for_golly: bool) -> None:
    """Refuse a line that has no tag, or that asks for something that lifegen cannot run."""
    tag = _tag_of(line)
    rest = line["rest"].strip()
    if line["tag"] is None:
        cause = "every line of an MCell file starts with a tag such as #L"
    elif tag == "GAME" and not (rest.lower() in _KNOWN_GAMES or has_rule_for_golly):
        cause = f"MCell's game {rest[:40]!r} needs a #GOLLY line that names its rule"
    elif tag == "BOARD" and not _BOARD.fullmatch(rest):
        cause = "expected a size such as 100x100"
    elif tag == "DIV" and re.search(r"#SYSTEM.*act=1", rest):
        # Diversities are disturbances, such as noise, that MCell applies while it runs.
        cause = "MCell's diversities are not supported"
    else:
        return
    raise make_error_at(line.string, line.start(), cause)


def _read_rule(last_by_tag: dict[str, re.Match[str]], rules: RuleContext) -> Rule:
    """Return the rule of `#GOLLY` or `#RULE`, on the grid of `#BOARD` unless it has its own."""
    line = last_by_tag.get("GOLLY") or last_by_tag.get("RULE")
    rule = parse_rule_at(line.string, line.start("rest"), line["rest"], rules) if line else CONWAY
    board = last_by_tag.get("BOARD")
    if rule.topology or not board:
        return rule
    wraps = "WRAP" in last_by_tag and last_by_tag["WRAP"]["rest"].strip() == "1"
    kind = "T" if wraps else "P"  # a torus or a plane
    sides = board["rest"].replace("x", ",")
    with error_location(line=locate_offset(board.string, board.start()).line):
        return rule.with_topology(parse_topology(kind + sides))


def _centre_on_board(cells: Cells, rule: Rule) -> Cells:
    """Return the cells moved to where Golly puts them on a bounded grid."""
    if not (rule.topology and cells.box):
        return cells
    dx = (rule.topology.width - cells.box.width + 1) // 2 - rule.topology.width // 2
    dy = (rule.topology.height - cells.box.height + 1) // 2 - rule.topology.height // 2
    return cells.moved(dx, -dy)
