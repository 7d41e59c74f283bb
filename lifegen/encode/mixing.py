"""Defines `Mixer`, which turns a film's tracks and voices into one ffmpeg filter graph.

`muxing.py` adds the graph to the run of ffmpeg that finishes a video. Times in a `Soundtrack` are
those of the whole film, of which the video may be one scene.

ffmpeg's own way to repeat sound keeps all of it in memory. So whatever repeats is first written to
a temporary file, which the graph then reads over and over.

A track that *ducks* goes quieter under a voice. It is multiplied by an *envelope*: a sound file,
made by `ducking.py`, whose samples are the factor on its loudness at each moment.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count
from pathlib import Path

from lifegen.config.assets.audio import DECODING_FILTERS, Sound
from lifegen.config.schema.tracks import Track
from lifegen.encode.ducking import write_envelope
from lifegen.encode.ffmpeg import run_ffmpeg
from lifegen.encode.filter_graph import Stream, make_graph_arguments, open_sound_file
from lifegen.plan.model import Soundtrack, Voice

_RATE = 48_000  # samples a second
_RENUMBER = "asetpts=N/SR/TB"  # makes timestamps count from 0, with no gaps
_CLOSING_FADE = Fraction(1)  # seconds at the end of the film, for a track with no `fade`
_MOST_CLOSING_SHARE = Fraction(1, 4)  # of a very short film, for that fade
# The ceiling leaves room for the overshoot of lossy codecs. `latency` undoes the limiter's delay.
_LIMITER = "alimiter=limit=0.85:level=0:latency=1"
_MONO_TO_STEREO = "pan=stereo|c0=c0|c1=c0"  # ffmpeg's own conversion would lose 3 dB.


class Mixer:
    """Mixes the sound of a video that is `plays` plays of so many seconds each.

    Voices start again with each play, and tracks run on. `scratch` is a folder for temporary files,
    which must last until ffmpeg has run the graph.
    """

    def __init__(
        self, soundtrack: Soundtrack, seconds: Fraction, plays: int, scratch: Path
    ) -> None:
        self._soundtrack = soundtrack
        self._seconds_per_play = seconds
        self._plays = plays
        self._scratch = scratch
        self._file_numbers = count()
        # The seconds of the film at which the video starts and ends, and at which the film ends.
        self._start = soundtrack.seconds_before
        self._end = self._start + plays * seconds
        self._film_end = self._end + soundtrack.seconds_after
        sounds = [track.file for track in soundtrack.tracks]
        sounds += [voice.sound for voice in soundtrack.voices]
        self._is_stereo = any(sound.is_stereo for sound in sounds)
        self._can_clip = len(sounds) > 1 or any(track.volume > 1 for track in soundtrack.tracks)

    def make_arguments(self, wants_mono: bool) -> list[object]:
        """Return the arguments that add the mix to ffmpeg's output."""
        mix = self._mix([*self._mix_tracks(), *self._mix_voices()], self._end - self._start)
        if self._can_clip:
            mix = mix.then(_LIMITER)
        if wants_mono and self._is_stereo:
            mix = mix.then("pan=mono|c0=0.5*c0+0.5*c1")
        return make_graph_arguments(mix, self._name_scratch_file("txt"))

    def _mix_tracks(self) -> list[Stream]:
        """Return streams that add up to all the tracks, with those that duck as one."""
        steady: list[Stream] = []
        ducking: list[Stream] = []
        for track in self._soundtrack.tracks:
            if stream := self._play_track(track):
                is_ducked = track.duck and bool(self._soundtrack.voices)
                (ducking if is_ducked else steady).append(stream)
        if not ducking:
            return steady
        music = self._mix(ducking, self._end - self._start)
        return [*steady, Stream("amultiply", (music, self._open_envelope()))]

    def _play_track(self, track: Track) -> Stream | None:
        """Return a track as it is heard from the video's start, or None if it is not heard."""
        length = self._film_end - track.at
        # Asking for a file's length decodes all of it. The length matters only to place a fade at
        # the file's end, or to see whether the file is over before the video starts.
        if not track.loop and (track.fade or self._start):
            length = min(length, track.file.seconds - track.skip)
        if track.at >= self._end or track.at + length <= self._start:
            return None
        stream = self._open(track.file).then(*_trim(track.skip, track.skip + length))
        if track.loop:
            stream = self._repeat(stream).then(*_trim(Fraction(0), length))
        stream = stream.then(f"volume={float(track.volume)}", *self._fade(track, length))
        return stream.then(*_shift(track.at - self._start))

    def _fade(self, track: Track, length: Fraction) -> list[str]:
        """Return the filters that fade a track, which plays for `length` seconds."""
        if track.fade is None:
            until_film_ends = self._film_end - track.at
            seconds = min(_CLOSING_FADE, _MOST_CLOSING_SHARE * self._film_end, until_film_ends)
            return _make_fade("out", until_film_ends - seconds, seconds)
        seconds = min(track.fade, length / 2)
        return [
            *_make_fade("in", Fraction(0), seconds),
            *_make_fade("out", length - seconds, seconds),
        ]

    def _open_envelope(self) -> Stream:
        path = self._name_scratch_file("wav")
        write_envelope(
            path, self._soundtrack.voices, self._start, self._seconds_per_play, self._plays
        )
        return self._convert(open_sound_file(path), is_stereo=False)

    def _mix_voices(self) -> list[Stream]:
        """Return streams that add up to all the voices, in every play."""
        end_of_play = self._start + self._seconds_per_play
        heard = [
            v for v in self._soundtrack.voices if v.start < end_of_play and v.end > self._start
        ]
        lanes = [self._join_voices(lane) for lane in _sort_into_lanes(heard)]
        if self._plays == 1 or not lanes:
            return lanes
        return [self._repeat(self._mix(lanes, self._seconds_per_play))]

    def _join_voices(self, voices: Sequence[Voice]) -> Stream:
        """Return voices that do not overlap as one stream, with silence between them."""
        pieces = []
        reached = voices[0].start
        for voice in voices:
            gap = _to_samples(voice.start) - _to_samples(reached)
            length = _to_samples(voice.end) - _to_samples(voice.start)
            stream = self._open(voice.sound).then(*_fit(length))
            pieces.append(stream.then(f"adelay={gap}S:all=1"))
            reached = voice.end
        joined = Stream(f"concat=n={len(pieces)}:v=0:a=1", tuple(pieces))
        return joined.then(_RENUMBER, *_shift(voices[0].start - self._start))

    def _mix(self, streams: Sequence[Stream], seconds: Fraction) -> Stream:
        """Return the sum of any number of streams, cut or padded with silence to a length."""
        if not streams:
            total = Stream(f"anullsrc=r={_RATE}:cl={self._layout}")
        else:
            total = Stream(f"amix=inputs={len(streams)}:normalize=0", tuple(streams))
        return total.then(*_fit(_to_samples(seconds)))

    def _repeat(self, stream: Stream) -> Stream:
        """Run ffmpeg now to write a stream to a file, and return one that plays it endlessly."""
        path = self._name_scratch_file("wav")
        graph = make_graph_arguments(stream, self._name_scratch_file("txt"))
        output = ["-c:a", "pcm_f32le", "-rf64", "auto", f"file:{path}"]
        run_ffmpeg([*graph, *output])
        return open_sound_file(path, loops=True).then(_RENUMBER)

    def _open(self, sound: Sound) -> Stream:
        return self._convert(open_sound_file(sound.path).then(DECODING_FILTERS), sound.is_stereo)

    def _convert(self, stream: Stream, is_stereo: bool) -> Stream:
        """Return a stream with the sample rate, the channels and the timestamps of the mix."""
        if self._is_stereo and not is_stereo:
            stream = stream.then(_MONO_TO_STEREO)
        sample_format = f"aformat=sample_fmts=fltp:channel_layouts={self._layout}"
        return stream.then(f"aresample={_RATE}", sample_format, _RENUMBER)

    @cached_property
    def _layout(self) -> str:
        return "stereo" if self._is_stereo else "mono"

    def _name_scratch_file(self, suffix: str) -> Path:
        return self._scratch / f"sound-{next(self._file_numbers)}.{suffix}"


def _sort_into_lanes(voices: Sequence[Voice]) -> list[list[Voice]]:
    """Group voices, given in order of their starts, into as few lists as have no overlaps.

    Most films need one. Mixing each voice on its own would cost the film's whole length for each.
    """
    lanes: list[list[Voice]] = []
    for voice in voices:
        free_lane = next((lane for lane in lanes if lane[-1].end <= voice.start), None)
        if free_lane:
            free_lane.append(voice)
        else:
            lanes.append([voice])
    return lanes


def _to_samples(seconds: Fraction) -> int:
    return round(seconds * _RATE)


def _trim(start: Fraction, end: Fraction) -> list[str]:
    """Return the filters that keep only the sound between two times."""
    return [f"atrim=start_sample={_to_samples(start)}:end_sample={_to_samples(end)}", _RENUMBER]


def _fit(samples: int) -> list[str]:
    """Return the filters that cut a sound to a length, or follow it with silence."""
    return [f"apad=whole_len={samples}", _RENUMBER, f"atrim=end_sample={samples}"]


def _shift(seconds: Fraction) -> list[str]:
    """Return the filters that make a sound start later, or if `seconds` is negative, earlier."""
    if seconds >= 0:
        return [f"adelay={_to_samples(seconds)}S:all=1", _RENUMBER]
    return [f"atrim=start_sample={_to_samples(-seconds)}", _RENUMBER]


def _make_fade(direction: str, start: Fraction, seconds: Fraction) -> list[str]:
    samples = _to_samples(seconds)
    if not samples:
        return []
    return [f"afade={direction}:start_sample={_to_samples(start)}:nb_samples={samples}"]
