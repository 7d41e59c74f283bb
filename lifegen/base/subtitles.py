"""Defines `Cue`, and converts cues to and from the text of SRT and WebVTT files.

A cue is one subtitle: some words, and when they are shown. Its text is plain, with no markup.

pysubs2 converts the times and writes the files. It does not find the cues, because it skips what it
cannot read without a word, and takes any line with two times in it for the start of a cue. It is
imported late, as most renders have no subtitles and it is slow to load.
"""

import html
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import dropwhile, pairwise, zip_longest
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem

WORD_JOINER = "\u2060"  # It is invisible, but keeps a player from reading text as something else.
_MOST_CUES_AT_ONCE = 3

_SHIELD = "\0"  # No text has this, so it can be put anywhere and taken out again.
# `00:01:02,500` or `01:02.500`. Its groups are the hours, minutes, seconds and their fraction.
_TIME = r"(?:([0-9]{1,2}):)?([0-5]?[0-9]):([0-5]?[0-9])[.,]([0-9]{1,3})"
_TIMES_LINE = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
# A line that was meant to give times: `0:01 -> 0:02`, `0:01 → 0:02`, or `00:00:01,000` with no end.
_BROKEN_TIMES_LINE = re.compile(
    r"\s*-?\d+:[\w:,.]+\s*(?:[-\u2013\u2014]+>|→)\s*\d|\s*\d+:\d\d:\d\d[.,]\d\d\d[\s>:,.\d\u2013\u2014-]*$"
)
_OTHER_VTT_BLOCK = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
# The tags that players act on: `<i>`, `<font color=red>` and `{\an8}` in SRT, and any in WebVTT.
_SRT_TAG = re.compile(r"</?(?:[bius]|font(?:\s[^<>]*)?)>|\{\\[a-z][^{}]*\}", re.IGNORECASE)
_VTT_TAG = re.compile(r"</?[a-z\d][^<>]*>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"</?br\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")  # Without the semicolon, `&copy` may be the end of `cut&copy`.


class Cue(NamedTuple):
    """Holds one subtitle. It is shown from `start` until just before `end`, both in seconds."""

    start: Fraction
    end: Fraction
    text: str

    def moved(self, seconds: Fraction) -> "Cue":
        return Cue(self.start + seconds, self.end + seconds, self.text)


class _RawCue(NamedTuple):
    """Holds one cue as it is in a file."""

    place: Place  # of its times
    start: Fraction
    end: Fraction
    lines: list[str]


def parse_cues(text: str) -> list[Cue]:
    """Return the cues in the text of an SRT or a WebVTT file, without their markup."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    raw_cues = _find_cues(text, is_vtt)
    if len(raw_cues) > limits.CUES:
        raise InputError(f"it has {len(raw_cues):,} cues, and the limit is {limits.CUES:,}")
    cues = []
    for place, start, end, lines in raw_cues:
        if end < start:
            raise InputError(Problem("this cue ends before it begins", place))
        words = _remove_markup("\n".join(lines), is_vtt)
        if len(words) > limits.TEXT_LENGTH:
            raise InputError(Problem(f"a cue is limited to {limits.TEXT_LENGTH} characters", place))
        if words and start < end:
            cues.append(Cue(start, end, words))
    return cues


def _find_cues(text: str, is_vtt: bool) -> list[_RawCue]:
    """Return the cues of a file, or raise an InputError at the first line that is out of place."""
    cues: list[_RawCue] = []
    for block in _split_into_blocks(text, is_vtt):
        if is_vtt:
            block = _skip_vtt_preamble(block)
        # In SRT, players let a cue's words go on after a blank line.
        is_in_words = bool(cues) and not is_vtt and not _is_number(block[0])
        for line, following in zip_longest(block, block[1:]):
            if times := _TIMES_LINE.fullmatch(line.excerpt):
                cues.append(_RawCue(line, *_convert_times(times), []))
                is_in_words = True
            elif _BROKEN_TIMES_LINE.match(line.excerpt):
                raise _missing_times_error(line)
            elif following and _has_times(following) and (_is_number(line) or not is_in_words):
                continue  # This is the next cue's number, or in WebVTT its name.
            elif is_in_words:
                cues[-1].lines.append(line.excerpt)
            else:
                raise _missing_times_error(following if following and _is_number(line) else line)
    return cues


def _convert_times(line: re.Match[str]) -> tuple[Fraction, Fraction]:
    """Return the start and the end that a line of times gives, in seconds."""
    from pysubs2.time import timestamp_to_ms

    fields = line.groups(default="0")
    return Fraction(timestamp_to_ms(fields[:4]), 1000), Fraction(timestamp_to_ms(fields[4:]), 1000)


def _skip_vtt_preamble(block: list[Place]) -> list[Place]:
    """Return a block without its header, note or style. A cue may follow with no blank line."""
    if not _OTHER_VTT_BLOCK.match(block[0].excerpt):
        return block
    return list(dropwhile(lambda line: not _has_times(line), block))


def _has_times(line: Place) -> bool:
    return bool(_TIMES_LINE.fullmatch(line.excerpt))


def _is_number(line: Place) -> bool:
    return line.excerpt.strip().isdecimal()


def _missing_times_error(line: Place) -> InputError:
    example = "00:00:01,000 --> 00:00:03,500"
    return InputError(Problem(f"expected a cue's times, such as {example}", line))


def _split_into_blocks(text: str, is_vtt: bool) -> Iterator[list[Place]]:
    """Yield each run of lines that are not blank. A line is a `Place`, which holds its text."""
    lines = [*text.split("\n"), ""]
    block: list[Place] = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            block.append(Place(line=number, column=1, excerpt=line))
        elif is_vtt and line and not _starts_vtt_block(lines[number : number + 2]):
            continue  # In WebVTT, a line of spaces is part of a cue. YouTube's captions have many.
        elif block:
            yield block
            block = []


def _starts_vtt_block(lines: list[str]) -> bool:
    """Return whether two lines are the start of a note or a style, or a cue's name and times."""
    return bool(_OTHER_VTT_BLOCK.match(lines[0]) or _TIMES_LINE.fullmatch(lines[-1]))


def _remove_markup(words: str, is_vtt: bool) -> str:
    tag = _VTT_TAG if is_vtt else _SRT_TAG
    plain = tag.sub("", _LINE_BREAK.sub("\n", words))
    return tidy_lines(_ENTITY.sub(lambda entity: html.unescape(entity[0]), plain))


def tidy_lines(words: str) -> str:
    """Return text with no blank line, which would end a cue, and with no control characters."""
    lines = (re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line).strip() for line in words.splitlines())
    return "\n".join(filter(None, lines))


def format_cues(cues: Iterable[Cue], suffix: str) -> str:
    """Return the text of an `srt` or a `vtt` file."""
    import pysubs2

    file = pysubs2.SSAFile()
    for cue in cues:
        words = "\n".join(map(_disguise_times, cue.text.split("\n")))
        words = html.escape(words, quote=False) if suffix == "vtt" else _disguise_markup(words)
        shielded = words.replace("\\", f"\\{_SHIELD}")  # pysubs2 takes `\n` and `\h` for spaces.
        start, end = round(1000 * cue.start), round(1000 * cue.end)
        file.append(pysubs2.SSAEvent(start, end, text=shielded))
    return file.to_string(suffix, keep_ssa_tags=True).replace(_SHIELD, "")


def _disguise_markup(words: str) -> str:
    """Return words for SRT, which has no escapes, changed invisibly where they look like markup."""
    for markup in (_SRT_TAG, _LINE_BREAK, _ENTITY):
        words = markup.sub(lambda found: found[0][0] + WORD_JOINER + found[0][1:], words)
    return words


def _disguise_times(line: str) -> str:
    """Return a line of words, changed invisibly if a reader could take it for a cue's times."""
    if _BROKEN_TIMES_LINE.match(line) or len(re.findall(_TIME, line)) > 1:
        return line.replace(":", f":{WORD_JOINER}")
    return line


def repeat_cues(cues: Iterable[Cue], plays: int, seconds: Fraction) -> list[Cue]:
    """Return the cues of a film that lasts so many seconds, for several plays one after another."""
    one_play = list(cues)
    return [cue.moved(play * seconds) for play in range(plays) for cue in one_play]


def format_plays(cues: Iterable[Cue], plays: int, seconds: Fraction, suffix: str) -> str:
    """Return the subtitle file for a film of so many seconds. An endless loop has one play."""
    return format_cues(repeat_cues(cues, max(1, plays), seconds), suffix)


def merge_overlapping_cues(cues: Iterable[Cue]) -> list[Cue]:
    """Return cues that follow one another. Where several were shown, one has all their lines.

    If there are too many at once, those that began last are kept.
    """
    waiting = sorted(cues, key=lambda cue: cue.start)[::-1]
    times = sorted({time for cue in waiting for time in (cue.start, cue.end)})
    shown: list[Cue] = []
    merged = []
    for start, end in pairwise(times):
        while waiting and waiting[-1].start <= start:
            shown.append(waiting.pop())
        latest = _take_latest(shown, start, _MOST_CUES_AT_ONCE)
        if latest:
            merged.append(Cue(start, end, "\n".join(cue.text for cue in latest)))
    return merged


def _take_latest(begun: list[Cue], time: Fraction, count: int) -> list[Cue]:
    """Return the last few cues of `begun` that have not ended.

    Ended cues that it meets are removed from `begun`, so that none is looked at twice.
    """
    latest: list[Cue] = []
    while begun and len(latest) < count:
        cue = begun.pop()
        if cue.end > time:
            latest.insert(0, cue)
    begun += latest
    return latest
