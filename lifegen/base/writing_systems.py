"""Knows how each writing system is set: its language, its direction and where its lines break."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise

LEFT_TO_RIGHT_MARK = "\u200e"
RIGHT_TO_LEFT_MARK = "\u200f"

# Characters with no shape or width, which may change the shapes or the order of their neighbours:
# joiners, marks of direction, variation selectors and tags.
INVISIBLE = re.compile(
    "[\u034f\u061c\u180b-\u180f\u200c-\u200f\u202a-\u202e\u2061-\u206f\ufe00-\ufe0f"
    "\U000e0000-\U000e0fff]"
)
_HAN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")

_BREAK_HINTS = re.compile("[\u00ad\u200b\u2060\ufeff]")  # say only where a line may break
_BLANK_CATEGORIES = ("Cc", "Cs", "Zl", "Zp", "Zs")  # controls, surrogates and separators
_RIGHT_TO_LEFT_CLASSES = frozenset({"R", "AL", "RLE", "RLO", "RLI"})
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]")
_HANGUL = re.compile("[\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3]")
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


def clean_for_drawing(text: str) -> str:
    """Remove soft hyphens and zero-width spaces, and turn tabs and other blanks into spaces."""
    if text.isprintable():
        return text
    return "".join(
        " " if unicodedata.category(char) in _BLANK_CATEGORIES else char
        for char in _BREAK_HINTS.sub("", text)
    )


def has_right_to_left(text: str) -> bool:
    """Return whether any of the text runs from right to left, as Hebrew and Arabic do."""
    if text.isascii():
        return False
    return not _RIGHT_TO_LEFT_CLASSES.isdisjoint(map(unicodedata.bidirectional, text))


def find_direction_mark(paragraph: str) -> str:
    """Return the invisible mark for a paragraph's direction, which is that of its first letter."""
    classes = map(unicodedata.bidirectional, paragraph)
    first = next((name for name in classes if name in ("L", "R", "AL")), "L")
    return LEFT_TO_RIGHT_MARK if first == "L" else RIGHT_TO_LEFT_MARK


def detect_language(text: str) -> str | None:
    """Return "ja", "ko", "zh-Hans" or "zh-Hant" if the text's characters show which it is in.

    These languages share the Han characters, but each draws many of them in its own way.
    """
    if text.isascii():
        return None
    if _KANA.search(text):
        return "ja"
    if _HANGUL.search(text):
        return "ko"
    return _detect_chinese("".join(_HAN.findall(text)))


@lru_cache(maxsize=256)
def _detect_chinese(han: str) -> str | None:
    """Tell the kind of Chinese by the national character set that holds all of these characters."""
    if _is_encodable(han, "cp932"):  # It could as well be Japanese.
        return None
    if _is_encodable(han, "gb2312"):
        return "zh-Hans"
    return "zh-Hant" if _is_encodable(han, "big5") else None


def _is_encodable(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True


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
