"""Cuts the words of a scene's `says` into subtitles of at most two lines, and spreads them in time.

Widths are counted in characters, as subtitlers count them, since a player chooses the font.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from lifegen.base.linebreaks import split_words
from lifegen.base.subtitles import Cue, tidy_lines

_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»)」]*$")  # noqa: RUF001
_CLAUSE_END = re.compile(r"[,;:—–、，；：،][\"'”’»)」]*$")  # noqa: RUF001
_ABBREVIATION = re.compile(r"\s*(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e)\.")
_LEAST_SHARE = 0.2  # of the words, on each side of a cut at a comma


def spread_words(text: str, seconds: Fraction, line_width: int) -> list[Cue]:
    """Return cues that fill these seconds from 0, each for a time in proportion to its length."""
    words = split_words(re.sub(r"[ \n]+", " ", tidy_lines(text)))
    texts = list(_split_into_cues(words, line_width)) if words else []
    ends = list(accumulate(map(_width_of, texts)))
    times = [Fraction(0), *(seconds * end / ends[-1] for end in ends)]
    return [Cue(times[n], times[n + 1], words) for n, words in enumerate(texts)]


def _split_into_cues(words: Sequence[str], line_width: int) -> Iterator[str]:
    """Yield the words as one cue if they fit on two lines, or else cut them in two and repeat."""
    if len(words) == 1 or _width_of(_join(words)) <= line_width:
        yield _join(words)
        return
    cuts = _rank_cuts(words)
    if _width_of(_join(words)) <= 2 * line_width + 1:
        for cut in cuts:
            lines = _join(words[:cut]), _join(words[cut:])
            if max(map(_width_of, lines)) <= line_width:
                yield "\n".join(lines)
                return
    yield from _split_into_cues(words[: cuts[0]], line_width)
    yield from _split_into_cues(words[cuts[0] :], line_width)


def _rank_cuts(words: Sequence[str]) -> list[int]:
    """Return the places between words, with the best first.

    The end of a sentence is best, and then the end of a clause. Of equals, the most central wins.
    """
    ends = list(accumulate(map(_width_of, words)))

    def rank(cut: int) -> tuple[bool, bool, float]:
        word = words[cut - 1]
        off_centre = abs(ends[cut - 1] / ends[-1] - 0.5)
        ends_sentence = bool(_SENTENCE_END.search(word)) and not _ABBREVIATION.fullmatch(word)
        ends_clause = bool(_CLAUSE_END.search(word)) and off_centre <= 0.5 - _LEAST_SHARE
        return not ends_sentence, not ends_clause, off_centre

    return sorted(range(1, len(words)), key=rank)


def _join(words: Sequence[str]) -> str:
    return "".join(words).strip()


def _width_of(text: str) -> int:
    """Return a text's width in Latin letters, which is at least 1. A Chinese character is two."""
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return max(1, len(text) + wide)
