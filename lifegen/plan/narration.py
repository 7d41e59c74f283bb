"""Places a film's recordings and subtitles in time, once its scenes have their lengths.

The words of a scene's `says` are cut into cues of at most two lines. Their widths are counted in
characters, as subtitlers count them, since a player chooses the font.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

from lifegen.base.subtitles import Cue, merge_overlapping_cues, tidy_lines
from lifegen.base.writing_systems import split_words
from lifegen.config.spec import FilmSpec
from lifegen.plan.annotations.model import Overlay, Slot, Span
from lifegen.plan.layout.metrics import is_portrait
from lifegen.plan.model import Plan, Soundtrack, Voice

_LEAST_OVERRUN = Fraction(1, 20)  # seconds; a scene's length is rounded to frames
_SUSPICIOUS_VOLUME = 20  # From here up, a `volume` is more likely to be meant as a percentage.
# Characters on a line:
_LINE_WIDTH = 42
_PORTRAIT_LINE_WIDTH = 32
_SHORTEST_CUE = Fraction(1, 1000)  # seconds; subtitle files count in milliseconds
_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»)」]*$")  # noqa: RUF001
_CLAUSE_END = re.compile(r"[,;:—–、，；：،][\"'”’»)」]*$")  # noqa: RUF001
_ABBREVIATION = re.compile(r"\s*(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e)\.")
_LEAST_SHARE = 0.2  # of the words, on each side of a cut at a comma


def add_soundtrack(film: FilmSpec, plan: Plan) -> Plan:
    """Return the plan with its soundtrack, if it has one. Every scene must have been planned."""
    if not film.has_sound:
        return plan
    voices = [
        Voice(spec.narration.voice, plan.film_time_of_scene(index))
        for index, spec in enumerate(film.scenes)
        if spec.narration.voice
    ]
    seconds_after = (plan.starts[-1] - plan.played.stop) / plan.fps
    return replace(
        plan,
        soundtrack=Soundtrack(film.tracks, tuple(voices), plan.start_in_film, seconds_after),
        notes=(*plan.notes, *_note_late_tracks(film, plan)),
        warnings=(*plan.warnings, *_warn_of_overruns(film, plan), *_check_tracks(film)),
    )


def _warn_of_overruns(film: FilmSpec, plan: Plan) -> Iterator[str]:
    for index, spec in enumerate(film.scenes):
        voice = spec.narration.voice
        if not voice or film.selected_scene not in (None, index):
            continue
        seconds = plan.film_time_of_scene(index + 1) - plan.film_time_of_scene(index)
        is_last = index + 1 == len(film.scenes)
        if is_last:
            seconds += plan.hold[1]
        if voice.seconds - seconds >= _LEAST_OVERRUN:
            result = "it is cut off where the film ends" if is_last else "it plays on into the next"
            yield (
                f"scene {index + 1}: its voice, {voice.path.name}, lasts "
                f"{float(voice.seconds):,.1f} s and the scene {float(seconds):,.1f} s, so {result}"
            )


def _note_late_tracks(film: FilmSpec, plan: Plan) -> Iterator[str]:
    # A clip may be repeated to fill a video, and one scene is not the whole film.
    if not film.is_film or film.selected_scene is not None:
        return
    end = plan.duration * max(1, film.plays)
    for track in film.tracks:
        if track.at >= end:
            yield (
                f"output.audio: {track.file.path.name} is never heard, as it starts at "
                f"{float(track.at):,.1f} s and the film ends at {float(end):,.1f} s"
            )


def _check_tracks(film: FilmSpec) -> Iterator[str]:
    has_voices = any(scene.narration.voice for scene in film.scenes)
    for track in film.tracks:
        name = f"output.audio: {track.file.path.name}"
        if track.duck and not has_voices:
            yield f"{name} never ducks, as no scene has a `voice`"
        if track.volume >= _SUSPICIOUS_VOLUME:
            volume = float(track.volume)
            yield f"{name} is {volume:g} times as loud; for {volume:g}%, write {volume / 100:g}"


def add_subtitles(film: FilmSpec, plan: Plan) -> Plan:
    """Return the plan with the cues that fall within its played frames, timed from the first."""
    in_film = sorted([*film.subtitles, *_list_spoken_cues(film, plan)], key=lambda cue: cue.start)
    in_output = [cue.moved(-plan.start_in_film) for cue in in_film]
    end = plan.duration
    clipped = [Cue(max(cue.start, Fraction(0)), min(cue.end, end), cue.text) for cue in in_output]
    warnings = list(plan.warnings)
    late = sum(cue.start >= end for cue in in_output)
    # A clip's still is planned as one frame, which says nothing about the length of the clip.
    if late and film.selected_scene is None and (film.is_film or not film.is_still):
        cues = "1 subtitle is" if late == 1 else f"{late:,} subtitles are"
        warnings.append(f"{cues} left out, for starting after the film ends at {float(end):,.1f} s")
    plan = replace(
        plan,
        cues=tuple(cue for cue in clipped if cue.end - cue.start >= _SHORTEST_CUE),
        burns_subtitles=film.burns_subtitles,
        warnings=tuple(warnings),
    )
    return _add_overlays(plan) if plan.burns_subtitles else plan


def _add_overlays(plan: Plan) -> Plan:
    """Return the plan with an overlay for each cue, in each scene that shows some of it."""
    overlays = [list(scene.overlays) for scene in plan.scenes]
    for cue in merge_overlapping_cues(plan.cues):
        start, stop = (
            plan.played.start + bisect_left(range(plan.frames), time, key=plan.time_of)
            for time in (cue.start, cue.end)
        )
        while start < stop:
            index, first = plan.locate(start - plan.played.start)
            frames = range(first, min(first + stop - start, plan.scenes[index].frames))
            span = Span(frames, is_open_ended=False)
            overlays[index].append(Overlay(Slot.SUBTITLE, cue.text, span))
            start += len(frames)
    pairs = zip(plan.scenes, overlays, strict=True)
    return replace(plan, scenes=tuple(replace(scene, overlays=tuple(own)) for scene, own in pairs))


def _list_spoken_cues(film: FilmSpec, plan: Plan) -> Iterator[Cue]:
    """Yield the cues of every planned scene's `says`, timed from the start of the film."""
    line_width = _PORTRAIT_LINE_WIDTH if is_portrait((plan.width, plan.height)) else _LINE_WIDTH
    for index, spec in enumerate(film.scenes[: len(plan.scenes)]):
        voice, says = spec.narration.voice, spec.narration.says
        start = plan.film_time_of_scene(index)
        if isinstance(says, str):
            seconds = voice.seconds if voice else plan.film_time_of_scene(index + 1) - start
            says = tuple(spread_words(says, seconds, line_width))
        yield from (cue.moved(start) for cue in says or ())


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
