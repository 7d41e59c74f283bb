"""Tells from a text's characters how it must be set: its language and its direction."""

import re
import unicodedata
from functools import lru_cache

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
