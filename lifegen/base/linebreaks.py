"""Breaks a paragraph into lines, given a function that measures text."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise

from lifegen.base.writing_systems import find_direction_mark, has_right_to_left

_SOFT_HYPHEN = "\u00ad"
_LONGEST_WORD = 40  # characters; a longer one may be cut
_SPACED_WORD = re.compile(rf"\s*[\S\u00a0\u2007\u202f]{{1,{_LONGEST_WORD}}}")  # no-break spaces too
_NEEDS_UNICODE_RULES = re.compile(
    "["
    "\u00ad\u200b\u2060"  # the soft hyphen, zero-width space and word joiner
    "\u0e00-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar and Khmer
    "\u2e80-\ua4cf\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"  # Han and kana
    "]"
)


def break_paragraph(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Fill each line with as many words as fit in `width`. A wider word has a line to itself."""
    if measure(text) <= width:
        return [text]
    lines = [""]
    used = 0.0
    for word in split_words(text):
        used += measure(word)
        hyphen = measure("-") if word.endswith(_SOFT_HYPHEN) else 0
        if lines[-1] and used + hyphen > width:
            lines[-1] = _show_final_hyphen(lines[-1])
            lines.append("")
            used = measure(word.lstrip())
        lines[-1] = (lines[-1] + word).lstrip()
    if has_right_to_left(text):
        # Each line is laid out alone, and would otherwise take the direction of its own first word.
        mark = find_direction_mark(text)
        return [mark + line for line in lines]
    return lines


def _show_final_hyphen(line: str) -> str:
    return line[:-1] + "-" if line.endswith(_SOFT_HYPHEN) else line


def split_words(text: str) -> list[str]:
    """Split a text wherever a line may break. Each word keeps the spaces before it.

    Scripts that put spaces between words break only there, which keeps "B3/S23" and
    "R-pentomino" whole.
    """
    if not _NEEDS_UNICODE_RULES.search(text):
        return _SPACED_WORD.findall(text)
    # All digits break alike, so the frames of a caption with a counter share one cached answer.
    ends = _find_word_ends(re.sub("[0-9]", "0", text))
    return [text[start:end] for start, end in pairwise([0, *ends])]


@lru_cache(maxsize=1024)
def _find_word_ends(text: str) -> list[int]:
    """Return the offsets at which Unicode's line-breaking algorithm (UAX #14) lets a line end."""
    from uniseg.graphemecluster import grapheme_clusters
    from uniseg.linebreak import line_break_units

    ends: list[int] = []
    start = 0
    for unit in line_break_units(text):
        # A long word is cut between clusters, so that no letter is parted from its accents.
        clusters = grapheme_clusters(unit.rstrip())
        cluster_ends = [start + end for end in accumulate(map(len, clusters))]
        ends += cluster_ends[_LONGEST_WORD - 1 : -1 : _LONGEST_WORD] + cluster_ends[-1:]
        start += len(unit)
    return ends
