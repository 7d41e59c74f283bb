"""MCell's `.mcl` files, in which every line has a tag and the runs follow `#L`."""

import re

from lifegen.base.errors import error_location
from lifegen.base.files import error_at, place_in
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony
from lifegen.patterns import runs
from lifegen.patterns.comments import metadata_in, rule_at
from lifegen.patterns.saved import colony_from
from lifegen.rules.rule import CONWAY, Rule, RuleContext
from lifegen.rules.topology import topology_of

_LINE = re.compile(r"(?m)^[ \t]*+(?:#(?P<tag>\w*+)[ \t]*+|(?=\S))(?P<rest>[^\n]*)")
_BOARD = re.compile(r"(\d{1,10})x(\d{1,10})\s*")
_GAMES = ("", "life", "generations", "larger than life")
_PREFIXES = "abcdefghij"


def recognises(text: str) -> bool:
    return text[:200].lstrip().lower().startswith("#mcell")


def read(text: str, rules: RuleContext) -> Colony:
    lines = list(_LINE.finditer(text))
    tagged = {(line["tag"] or "").upper(): line for line in lines}
    for line in lines:
        _check(line, has_rule_for_golly="GOLLY" in tagged)
    rule = _rule(tagged, rules)
    # The runs keep their places in the text, so that errors point at them.
    body = _LINE.sub(lambda line: line["rest"].rjust(len(line[0])) * (line["tag"] == "L"), text)
    cells = runs.cells_in(body, 0, runs.Alphabet(rule.transition.states, _PREFIXES))
    metadata = metadata_in(line["rest"] for line in lines if line["tag"] == "D")
    return colony_from(_centred(cells, rule), rule, "", metadata)


def _check(line: re.Match[str], has_rule_for_golly: bool) -> None:
    tag = line["tag"]
    rest = line["rest"].strip()
    if tag is None:
        cause = "every line of an MCell file starts with a tag such as #L"
    elif tag.upper() == "GAME" and not (rest.lower() in _GAMES or has_rule_for_golly):
        cause = f"MCell's game {rest[:40]!r} needs a #GOLLY line that names its rule"
    elif tag.upper() == "BOARD" and not _BOARD.fullmatch(rest):
        cause = "expected a size such as 100x100"
    elif tag.upper() == "DIV" and re.search(r"#SYSTEM.*act=1", rest):
        cause = "MCell's diversities are not supported"
    else:
        return
    raise error_at(line.string, line.start(), cause)


def _rule(tagged: dict[str, re.Match[str]], rules: RuleContext) -> Rule:
    named = tagged.get("GOLLY") or tagged.get("RULE")
    rule = rule_at(named.string, named.start("rest"), named["rest"], rules) if named else CONWAY
    if rule.topology or not (board := tagged.get("BOARD")):
        return rule
    wraps = "WRAP" in tagged and tagged["WRAP"]["rest"].strip() == "1"
    sides = board["rest"].replace("x", ",")
    with error_location(line=place_in(board.string, board.start()).line):
        return rule.on(topology_of(f"{'T' if wraps else 'P'}{sides}"))


def _centred(cells: Cells, rule: Rule) -> Cells:
    """Where Golly puts the cells on a board."""
    if not (rule.topology and cells.box):
        return cells
    dx = (rule.topology.width - cells.box.width + 1) // 2 - rule.topology.width // 2
    dy = (rule.topology.height - cells.box.height + 1) // 2 - rule.topology.height // 2
    return cells.moved(dx, -dy)
