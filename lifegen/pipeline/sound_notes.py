"""Tells the user when sound is left out, or when a lone file does not match its video's length."""

from collections.abc import Sequence
from fractions import Fraction

from lifegen.base.errors import InputError
from lifegen.config.schema.narration import Track
from lifegen.config.schema.output import Target
from lifegen.config.spec import FilmSpec
from lifegen.encode.timing import VideoTiming
from lifegen.plan.model import Plan

# A difference is worth a note if it is more than both of these.
_SLACK_SECONDS = Fraction(1)
_SLACK_SHARE = Fraction(1, 10)  # of the video


def note_silent_targets(film: FilmSpec, targets: Sequence[Target]) -> list[str]:
    """Return a note for each target whose format cannot hold the film's sound."""
    if not film.has_sound:
        return []
    what = "output.audio" if film.tracks else "a `voice`"
    return [
        f"{target.path} has no sound: only MP4, MOV and WebM can hold {what}"
        for target in targets
        if not (target.format.is_video or target.format.is_text or target.is_poster)
        and not (target.is_still and film.is_film)  # Nobody expects a still of a film to speak.
    ]


def compare_sound_length(film: FilmSpec, plan: Plan, target: Target) -> list[str]:
    """Return a note if a video cuts much of its sound, or goes on for long after it.

    That is only for a lone, plain file. Voices and other tracks are placed on purpose.
    """
    has_voices = any(scene.narration.voice for scene in film.scenes)
    if len(film.tracks) != 1 or has_voices or not target.format.is_video:
        return []
    (track,) = film.tracks
    if dict(track) != dict(Track.model_construct(file=track.file)):
        return []
    timing = VideoTiming(plan)
    video = timing.duration * timing.count_plays(film.plays)
    try:
        sound = track.file.seconds
    except InputError:  # Damage in the part that was cut is no reason to lose the video.
        return []
    skipped = plan.start_in_film  # A chosen scene has the sound from its place in the film.
    spare = sound - skipped - video
    if abs(spare) <= max(_SLACK_SECONDS, _SLACK_SHARE * video):
        return []
    lengths = f"{target.path} lasts {_format_seconds(video)}"
    if skipped:
        lengths += f", from {_format_seconds(skipped)} into the film,"
    lengths += f" and output.audio lasts {_format_seconds(sound)}"
    if spare <= -video:
        return [f"{lengths}, so the video is silent"]
    if spare < 0:
        return [f"{lengths}, so the last {_format_seconds(-spare)} are silent"]
    if film.selected_scene is not None:  # The rest of the sound may belong to later scenes.
        return []
    return [f"{lengths}, so the last {_format_seconds(spare)} of the sound are cut"]


def _format_seconds(seconds: Fraction) -> str:
    return f"{float(seconds):,.1f} s"
