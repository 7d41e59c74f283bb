"""Writes the envelope that ducks music: a sound file whose samples are the music's gain.

`mixing.py` multiplies each track that has `duck` by it. The gain follows the times of the
recordings, and not their loudness. So it is the same under a quiet voice as under a loud one, and
does not rise between words.
"""

import wave
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np

from lifegen.plan.model import Voice

_DUCKED_GAIN = 0.25
_ATTACK = 0.2  # seconds before a voice, in which the music goes down
_RELEASE = 0.4  # seconds after it, in which the music comes back
_RATE = 200  # samples a second
_SAMPLES_AT_ONCE = 100_000
_FULL_SCALE = 2**15 - 1


def write_envelope(
    path: Path, voices: Sequence[Voice], start: Fraction, seconds: Fraction, plays: int
) -> None:
    """Write the gain for several plays of the part of a film that lasts `seconds` from `start`."""
    times = []
    gains = []
    for begins, ends in _join_close_voices(voices):
        times += [begins - _ATTACK, begins, ends, ends + _RELEASE]
        gains += [1, _DUCKED_GAIN, _DUCKED_GAIN, 1]
    total = int((plays * seconds + 1) * _RATE)  # A second to spare keeps resampling off the end.
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, _RATE, total, "NONE", ""))
        for first in range(0, total, _SAMPLES_AT_ONCE):
            in_output = np.arange(first, min(total, first + _SAMPLES_AT_ONCE)) / _RATE
            play = np.minimum(in_output // float(seconds), plays - 1)
            in_film = float(start) + in_output - play * float(seconds)
            samples = _FULL_SCALE * np.interp(in_film, times, gains)
            file.writeframesraw(samples.astype(np.int16).tobytes())


def _join_close_voices(voices: Sequence[Voice]) -> list[tuple[float, float]]:
    """Return the start and end of each stretch of speech, counting a short pause as speech."""
    stretches: list[tuple[float, float]] = []
    for voice in voices:
        begins, ends = float(voice.start), float(voice.end)
        if stretches and begins - stretches[-1][1] <= _ATTACK + _RELEASE:
            begins, earlier_end = stretches.pop()
            ends = max(ends, earlier_end)
        stretches.append((begins, ends))
    return stretches
