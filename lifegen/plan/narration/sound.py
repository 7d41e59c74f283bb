"""Works out when each scene's `voice` starts, and warns of sound that may be a mistake."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from lifegen.config.spec import FilmSpec
from lifegen.plan.model import Plan, Soundtrack, Voice

_LEAST_OVERRUN = Fraction(1, 20)  # seconds; a scene's length is rounded to frames
_SUSPICIOUS_VOLUME = 20  # From here up, a `volume` is more likely to be meant as a percentage.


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


def _check_tracks(film: FilmSpec) -> Iterator[str]:
    has_voices = any(scene.narration.voice for scene in film.scenes)
    for track in film.tracks:
        name = f"output.audio: {track.file.path.name}"
        if track.duck and not has_voices:
            yield f"{name} never ducks, as no scene has a `voice`"
        if track.volume >= _SUSPICIOUS_VOLUME:
            volume = float(track.volume)
            yield f"{name} is {volume:g} times as loud; for {volume:g}%, write {volume / 100:g}"
