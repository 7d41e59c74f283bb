"""Mixes a film's tracks and voices, and has ffmpeg encode the mix.

ffmpeg decodes each file once, into a temporary file of raw samples. NumPy adds those up a few
seconds at a time, and pipes the sum to ffmpeg. So only one file is open at a time, memory does not
grow with the film, and a file plays as it does in ffmpeg, which skips a damaged packet.

Times in a `Soundtrack` are those of the whole film, of which a video may be one scene.
"""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.programs import run_ffmpeg, start_ffmpeg
from lifegen.config.assets.audio import SAMPLE_RATE, Sound, make_decoding_arguments
from lifegen.config.schema.narration import Track
from lifegen.plan.model import Soundtrack, Voice

Samples: TypeAlias = NDArray[np.float32]  # a column for each channel

_SAMPLE = np.dtype("<f4")  # which ffmpeg calls f32le
_SAMPLES_AT_ONCE = 2 * SAMPLE_RATE
_CLOSING_FADE = Fraction(1)  # seconds at the end of the film, for a track with no `fade`
_MOST_CLOSING_SHARE = Fraction(1, 4)  # of a very short film, for that fade

_DUCKED_GAIN = 0.25
_ATTACK = Fraction(1, 5)  # seconds before a voice, in which the music goes down
_RELEASE = Fraction(2, 5)  # seconds after it, in which the music comes back

# The ceiling leaves room for the overshoot of lossy codecs. The limiter looks 5 ms ahead, which
# delays the sound. Its own option to undo that is missing from ffmpeg 4.4.
_LIMITER_DELAY = SAMPLE_RATE * 5 // 1000 - 1  # samples
_LIMITER = (
    f"apad=pad_len={_LIMITER_DELAY},alimiter=limit=0.85:level=0:attack=5,"
    f"atrim=start_sample={_LIMITER_DELAY},asetpts=N/SR/TB"
)


class Clip(NamedTuple):
    """Places a sound on the film's clock. All of its times are in samples."""

    sound: Sound
    start: int
    stop: int
    skip: int = 0  # how much of the file's start is left out
    loops: bool = False
    volume: float = 1
    fade_in: int = 0
    fade_out: int = 0
    ducks: bool = False

    def gains_during(self, first: int, stop: int) -> float | Samples:
        """Return the factor on its loudness over a stretch, or on each sample if it fades then."""
        if self.start + self.fade_in <= first and stop <= self.stop - self.fade_out:
            return self.volume
        times = np.arange(first, stop)
        rising = (times - self.start) / self.fade_in if self.fade_in else 1
        falling = (self.stop - times) / self.fade_out if self.fade_out else 1
        gains: NDArray[np.float64] = self.volume * np.minimum(np.minimum(rising, falling), 1)
        return gains.astype(_SAMPLE)[:, None]


class Mixer:
    """Mixes the sound of a video that is `plays` plays of so many seconds each.

    Voices start again with each play, and tracks run on.
    """

    def __init__(self, soundtrack: Soundtrack, seconds: Fraction, plays: int = 1) -> None:
        # The seconds of the film at which the video starts and ends, and at which the film ends.
        start = soundtrack.seconds_before
        end = start + plays * seconds
        film_end = end + soundtrack.seconds_after
        self._plays = [
            range(_to_samples(start + play * seconds), _to_samples(start + (play + 1) * seconds))
            for play in range(plays)
        ]
        self._tracks = [_place_track(track, film_end) for track in soundtrack.tracks]
        self._voices = [
            Clip(voice.sound, _to_samples(voice.start), _to_samples(voice.end))
            for voice in soundtrack.voices
        ]
        self._ducking = _make_ducking_curve(soundtrack.voices)
        clips = [*self._tracks, *self._voices]
        self._channels = max((clip.sound.channels for clip in clips), default=1)

    def encode(self, arguments: Sequence[object], folder: Path | None = None) -> None:
        """Run ffmpeg with the mix as its first input. The last argument names the output."""
        source = ["-f", "f32le", "-ar", SAMPLE_RATE, "-ac", self._channels, "-i", "-"]
        *options, output = arguments
        command = [*source, *options, "-af", _LIMITER, output]
        with tempfile.TemporaryDirectory(prefix="lifegen-") as decoded:
            files = self._decode(Path(decoded))
            with closing(start_ffmpeg(command, folder=folder)) as ffmpeg:
                for samples in self._mix(files):
                    ffmpeg.write(samples)
                ffmpeg.finish()

    def _decode(self, folder: Path) -> dict[Sound, Path]:
        """Decode as much of each sound as is needed, and return the files of raw samples."""
        start, stop = self._plays[0].start, self._plays[-1].stop
        lengths: dict[Sound, int] = {}
        for clip in [*self._tracks, *self._voices]:
            if clip.start < stop and clip.stop > start:
                needed = clip.skip + min(clip.stop, stop) - clip.start
                lengths[clip.sound] = max(needed, lengths.get(clip.sound, 0))
        for sound, length in lengths.items():
            output = ["-t", length // SAMPLE_RATE + 1, "-f", "f32le", folder / sound.digest]
            try:
                run_ffmpeg([*make_decoding_arguments(sound.path, sound.channels), *output])
            except OSError as error:
                raise OSError(f"while {sound.path.name} was decoded, {error}") from None
        return {sound: folder / sound.digest for sound in lengths}

    def _mix(self, files: dict[Sound, Path]) -> Iterator[Samples]:
        """Yield the whole mix, a piece at a time."""
        for play in self._plays:
            rewind = play.start - self._plays[0].start  # from this play's times to the first's
            for first in play[::_SAMPLES_AT_ONCE]:
                count = min(_SAMPLES_AT_ONCE, play.stop - first)
                steady = np.zeros((count, self._channels), _SAMPLE)
                ducking = np.zeros_like(steady)
                for clip in self._tracks:
                    _add_clip(ducking if clip.ducks else steady, first, clip, files)
                for clip in self._voices:
                    _add_clip(steady, first - rewind, clip, files)
                times = first - rewind + np.arange(count)
                steady += ducking * np.interp(times, *self._ducking)[:, None]
                yield steady


def _to_samples(seconds: Fraction) -> int:
    return round(seconds * SAMPLE_RATE)


def _place_track(track: Track, film_end: Fraction) -> Clip:
    """Return a track as a clip. Without a `fade` of its own, it fades out as the film ends."""
    length = film_end - track.at
    if track.fade is None:
        fade_in, fade_out = Fraction(0), min(_CLOSING_FADE, _MOST_CLOSING_SHARE * film_end, length)
    else:
        if track.fade and not track.loop:  # Asking for a file's length decodes all of it.
            length = min(length, track.file.seconds - track.skip)
        fade_in = fade_out = min(track.fade, length / 2)
    return Clip(
        track.file,
        start=_to_samples(track.at),
        stop=_to_samples(track.at + length),
        skip=_to_samples(track.skip),
        loops=track.loop,
        volume=float(track.volume),
        fade_in=_to_samples(fade_in),
        fade_out=_to_samples(fade_out),
        ducks=track.duck,
    )


def _make_ducking_curve(voices: Sequence[Voice]) -> tuple[list[int], list[float]]:
    """Return the corners of the gain on music that ducks, as their samples and their gains.

    The gain follows the times of the recordings, and not their loudness. So it is the same under a
    quiet voice as under a loud one, and does not rise between words or in a short pause.
    """
    stretches: list[tuple[Fraction, Fraction]] = []
    for voice in voices:
        start, end = voice.start, voice.end
        if stretches and start - stretches[-1][1] <= _ATTACK + _RELEASE:
            start, earlier_end = stretches.pop()
            end = max(end, earlier_end)
        stretches.append((start, end))
    if not stretches:
        return [0], [1]
    corners = [(start - _ATTACK, start, end, end + _RELEASE) for start, end in stretches]
    times = [_to_samples(time) for four in corners for time in four]
    return times, [1, _DUCKED_GAIN, _DUCKED_GAIN, 1] * len(stretches)


def _add_clip(mix: Samples, mix_start: int, clip: Clip, files: dict[Sound, Path]) -> None:
    """Add whatever is heard of a clip to a piece of the mix. Mono goes to every channel."""
    first, stop = max(mix_start, clip.start), min(mix_start + len(mix), clip.stop)
    if first >= stop:
        return
    samples = _read_samples(files[clip.sound], clip, first - clip.start, stop - first)
    stop = first + len(samples)
    mix[first - mix_start : stop - mix_start] += samples * clip.gains_during(first, stop)


def _read_samples(path: Path, clip: Clip, first: int, count: int) -> Samples:
    """Return so many of a clip's samples, or fewer if its file ends and it does not loop."""
    row = np.dtype((_SAMPLE, (clip.sound.channels,)))
    length = path.stat().st_size // row.itemsize - clip.skip

    def read(first: int, count: int) -> Samples:
        count = max(0, min(count, length - first))
        return np.fromfile(path, row, count, offset=(clip.skip + first) * row.itemsize)

    if not clip.loops or length <= 0:
        return read(first, count)
    rest_of_turn = read(first % length, count)
    missing = count - len(rest_of_turn)
    later_turns = np.resize(read(0, missing), (missing, clip.sound.channels))
    return np.concatenate([rest_of_turn, later_turns])


def check_sound_codec(codec: str) -> None:
    """Raise an OSError unless this ffmpeg can finish a mix with a codec, by trying a moment."""
    silence = ["-f", "f32le", "-ar", SAMPLE_RATE, "-i", "-"]
    nowhere = ["-af", _LIMITER, "-c:a", codec, "-f", "null", "-"]
    with closing(start_ffmpeg([*silence, *nowhere])) as ffmpeg:
        ffmpeg.write(np.zeros(SAMPLE_RATE // 10, _SAMPLE))
        ffmpeg.finish()


def measure_sound_size(video: Path) -> int:
    """Return the bytes of a finished video's sound, without the container's share."""
    with tempfile.TemporaryFile() as packets:
        run_ffmpeg(
            ["-i", f"file:{video}", "-map", "0:a:0", "-c", "copy", "-f", "data", "-"], packets
        )
        return packets.seek(0, os.SEEK_END)
