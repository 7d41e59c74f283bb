"""Turns an item's record into the words and numbers that the page and the README show.

A card is one item's tile in the page.
"""

from pathlib import PurePosixPath
from typing import Any

from lifegen.analysis.objects import describe_counts
from lifegen.gallery.site import Record
from lifegen.rules.names import name_rule

ALTERED = "altered"  # the kind of a colony whose cells or rule are changed as it runs
SEVERAL_PATTERNS = "several patterns"  # the kind of a figure or film whose panels differ
BOARDS = "boards"  # the kind of an item that shows another program's boards
_REPEATING_KINDS = ("oscillator", "spaceship", "gun", "puffer", "rake")
PERIOD_MAP_SIZE = (400, 300)  # pixels
_DEFAULTS = {"patterns": 1, "range": 1}  # which a record of boards lacks
_EMPTY_BOUNDS = ((0, -1), (0, -1))  # no columns and no rows


def build_card(record: Record, paths: list[str], tags: list[str]) -> dict[str, Any]:
    """Return what the templates need to know about one item."""
    files = {PurePosixPath(path).suffix[1:]: path for path in paths}
    card: dict[str, Any] = _DEFAULTS | record | record["facts"] | {"files": files}
    if card["patterns"] > 1:
        # The record's facts and pattern are true only of the first panel.
        card |= {
            "kind": SEVERAL_PATTERNS,
            "author": None,
            "speed": None,
            "pattern": None,
            "links": [],
        }
        card["description"] = card["prose"]
    (x0, x1), (y0, y1) = card["bounds"] or _EMPTY_BOUNDS
    credit = _format_credit(card["author"]) if card["author"] else None
    speed_in_words = _format_speed(record["facts"], card["range"]) if card["speed"] else None
    return card | {
        "tags": [tag for tag in tags if tag != card["kind"]],
        "has_facts": card["kind"] not in (SEVERAL_PATTERNS, BOARDS, ALTERED),
        "repeats": card["kind"] in _REPEATING_KINDS,
        "ends_repeating": card["kind"] == "settles" and (card["period"] or 1) > 1,
        "period_map_size": PERIOD_MAP_SIZE,
        "leaves_in_words": card["leaves"] and describe_counts(card["leaves"], most_kinds=8),
        "credit": credit,
        "rule_name": name_rule(card["rule"] or ""),
        "speed_in_words": speed_in_words,
        "columns": x1 - x0 + 1,
        "rows": y1 - y0 + 1,
        "downloads": _choose_downloads(card, paths),
    }


def _choose_downloads(card: dict[str, Any], paths: list[str]) -> dict[str, str]:
    """Return the files to offer, by what their links say.

    A still offers no animations. An item with several patterns offers no pattern file, unless its
    config needs that.
    """
    hidden = [".gif", ".mp4", ".webm"] if card["is_still"] else []
    if card["kind"] == SEVERAL_PATTERNS:
        hidden.append(f".{card['suffix']}")
    files = [PurePosixPath(path) for path in paths]
    suffixes = [file.suffix for file in files]
    return {
        file.name if suffixes.count(file.suffix) > 1 else file.suffix[1:].upper(): str(file)
        for file in files
        if file.suffix not in hidden or file.name in card["needs"]
    }


def _format_credit(author: str) -> str:
    """Return a line of credit. An author that ends in ` (rule)` invented the rule instead."""
    inventor = author.removesuffix(" (rule)")
    return f"Found by {author}" if inventor == author else f"Rule by {inventor}"


def _format_speed(facts: dict[str, Any], rule_range: int) -> str:
    """Return a ship's speed, such as `c/4 diagonal`.

    In a rule with a range above 1, the speed of light `c` is several cells a generation. That would
    mislead, so the speed is then given in cells and generations.
    """
    if rule_range == 1:
        return str(facts["speed"])
    lesser, greater = sorted(map(abs, facts["displacement"]))
    distance = str(greater) if lesser in (0, greater) else f"({greater},{lesser})"
    cells = "cell" if distance == "1" else "cells"
    time = "a generation" if facts["period"] == 1 else f"in {facts['period']:,} generations"
    direction = facts["speed"].split()[-1]
    return f"{distance} {cells} {time}, {direction}"
