"""Tells the user when `output.audio` is left out, or is much longer or shorter than its video."""

import tempfile
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from lifegen.config.assets.audio import Sound
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target
from lifegen.encode.ffmpeg import measure_sound
from lifegen.pipeline.recording import Draft
from lifegen.plan.model import Plan

# A difference is worth a note if it is more than both of these.
_SLACK_SECONDS = Fraction(1)
_SLACK_SHARE = Fraction(1, 10)  # of the video


def note_silent_targets(config: Config, targets: Sequence[Target]) -> list[str]:
    """Return a note for each target whose format cannot hold the config's sound."""
    if not config.output.audio:
        return []
    silent = (target for target in targets if not (target.format.is_video or target.is_poster))
    return [f"{t.path} has no sound: only MP4 and WebM can hold output.audio" for t in silent]


def compare_sound_length(config: Config, plan: Plan, draft: Draft) -> list[str]:
    """Return a note if much of the sound was cut from this finished draft, or silence added."""
    if not config.output.audio or not draft.target.format.is_video:
        return []
    try:
        # The draft's own sound was fitted to its whole length, with every hold and repeat.
        video = measure_sound(draft.path).seconds
        sound = _measure_seconds(config.output.audio)
    except OSError:  # Damage in the part that was cut is no reason to lose the video.
        return []
    skipped = -plan.time_of_scene(0)  # A chosen scene has the sound from its place in the film.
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


def _measure_seconds(sound: Sound) -> Fraction:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"sound{sound.suffix}")
        path.write_bytes(sound.data)
        return measure_sound(path).seconds


def _format_seconds(seconds: Fraction) -> str:
    return f"{float(seconds):,.1f} s"
