"""Turns an item's record into the words and numbers that the page and the README show."""

from typing import Any

from lifegen.batch.summary import name_rule, word_speed
from lifegen.gallery.records import Record

SEVERAL = "several patterns"  # the kind of a figure or film whose panels differ
_REPEATING = ("oscillator", "spaceship", "gun", "puffer", "rake")
# Records from before `records.FORMAT` lack these fields.
_DEFAULTS = {"is_still": False, "patterns": 1, "range": 1}


def build_card(record: Record, files: dict[str, str], tags: list[str]) -> dict[str, Any]:
    """Return what the templates need to know about one item."""
    card: dict[str, Any] = _DEFAULTS | record | record["facts"] | {"files": files}
    if card["patterns"] > 1:
        # The record's facts and pattern are true only of the first panel.
        card |= {"kind": SEVERAL, "author": None, "speed": None, "pattern": None, "links": []}
        card["description"] = card["prose"]
    (x0, x1), (y0, y1) = card["bounds"] or ((0, -1), (0, -1))
    return card | {
        "tags": [tag for tag in tags if tag != card["kind"]],
        "has_facts": card["kind"] != SEVERAL,
        "repeats": card["kind"] in _REPEATING,
        "credit": card["author"] and _word_credit(card["author"]),
        "rule_name": name_rule(card["rule"]),
        "speed_in_words": card["speed"] and word_speed(record["facts"], card["range"]),
        "columns": x1 - x0 + 1,
        "rows": y1 - y0 + 1,
        "downloads": _choose_downloads(card),
    }


def _choose_downloads(card: dict[str, Any]) -> dict[str, str]:
    hidden = ["gif", "mp4", "webm"] if card["is_still"] else []
    if card["kind"] == SEVERAL:
        hidden.append(card["suffix"])
    return {suffix: file for suffix, file in card["files"].items() if suffix not in hidden}


def _word_credit(author: str) -> str:
    inventor = author.removesuffix(" (rule)")
    return f"Found by {author}" if inventor == author else f"Rule by {inventor}"
