"""Tells the user when sound is left out, or when a lone file does not match its video's length."""

from collections.abc import Sequence
from fractions import Fraction

from lifegen.base.errors import InputError
from lifegen.config.assets.audio import Sound
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.encode.sound import measure_sound
from lifegen.pipeline.recording import DraftFile
from lifegen.plan.model import Plan

# A difference is worth a note if it is more than both of these.
_SLACK_SECONDS = Fraction(1)
_SLACK_SHARE = Fraction(1, 10)  # of the video


def note_silent_targets(config: Config, targets: Sequence[Target]) -> list[str]:
    """Return a note for each target whose format cannot hold the config's sound."""
    if not config.spec.has_sound:
        return []
    what = "output.audio" if config.output.audio else "a `voice`"
    return [
        f"{target.path} has no sound: only MP4, MOV and WebM can hold {what}"
        for target in targets
        if not (target.format.is_video or target.format.is_text or target.is_poster)
        and not (target.is_still and config.scenes)  # Nobody expects a still of a film to speak.
    ]


def note_late_tracks(config: Config, plan: Plan) -> list[str]:
    """Return a note for each track that would start only after the whole film, with its repeats."""
    if not config.scenes or config.scene is not None:  # A clip may be repeated to fill a video.
        return []
    end = plan.duration * max(1, config.output.plays)
    return [
        f"output.audio: {track.file.path.name} is never heard, as it starts at "
        f"{_format_seconds(track.at)} and the film ends at {_format_seconds(end)}"
        for track in config.output.tracks
        if track.at >= end
    ]


def compare_sound_length(config: Config, plan: Plan, draft: DraftFile) -> list[str]:
    """Return a note if much of the sound was cut from this finished draft, or silence added.

    That is only for a lone file. Tracks and voices are placed on purpose, and may well leave gaps.
    """
    audio = config.output.audio
    has_voices = plan.soundtrack and plan.soundtrack.voices
    if not isinstance(audio, Sound) or has_voices or not draft.target.format.is_video:
        return []
    try:
        # The draft's own sound was fitted to its whole length, with every hold and repeat.
        video = measure_sound(draft.path).seconds
        sound = audio.seconds
    except (OSError, InputError):  # Damage in the part that was cut is no reason to lose the video.
        return []
    skipped = plan.start_in_film  # A chosen scene has the sound from its place in the film.
    spare = sound - skipped - video
    if abs(spare) <= max(_SLACK_SECONDS, _SLACK_SHARE * video):
        return []
    lengths = f"{draft.target.path} lasts {_format_seconds(video)}"
    if skipped:
        lengths += f", from {_format_seconds(skipped)} into the film,"
    lengths += f" and output.audio lasts {_format_seconds(sound)}"
    if spare <= -video:
        return [f"{lengths}, so the video is silent"]
    if spare < 0:
        return [f"{lengths}, so the last {_format_seconds(-spare)} are silent"]
    if config.scene is not None:  # The rest of the sound may belong to later scenes.
        return []
    return [f"{lengths}, so the last {_format_seconds(spare)} of the sound are cut"]


def _format_seconds(seconds: Fraction) -> str:
    return f"{float(seconds):,.1f} s"
