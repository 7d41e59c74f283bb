"""Collects a film's subtitles, from each scene's `says` and from `output.subtitles`."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from lifegen.base.subtitles import Cue, merge_overlapping_cues
from lifegen.config.spec import FilmSpec
from lifegen.plan.annotations.model import Overlay, Slot, Span
from lifegen.plan.layout.metrics import is_portrait
from lifegen.plan.model import Plan
from lifegen.plan.narration.sentences import spread_words

# Characters on a line:
_LINE_WIDTH = 42
_PORTRAIT_LINE_WIDTH = 32
_SHORTEST_CUE = Fraction(1, 1000)  # seconds; subtitle files count in milliseconds


def add_subtitles(film: FilmSpec, plan: Plan) -> Plan:
    """Return the plan with the cues that fall within its played frames, timed from the first."""
    in_film = sorted([*film.subtitles, *_list_spoken_cues(film, plan)], key=lambda cue: cue.start)
    in_output = [cue.moved(-plan.start_in_film) for cue in in_film]
    end = plan.duration
    clipped = [Cue(max(cue.start, Fraction(0)), min(cue.end, end), cue.text) for cue in in_output]
    warnings = list(plan.warnings)
    late = sum(cue.start >= end for cue in in_output)
    if late and film.selected_scene is None:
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
