"""Makes tones, and hears them again in what lifegen wrote."""

import subprocess
import wave

import imageio_ffmpeg
import numpy as np

RATE = 8000
LOUDNESS = 0.25  # of a tone, as a share of the most that a sample can hold


def write_tones(name, *tones, loudness=LOUDNESS, channels=1, rate=RATE):
    """Write tones one after another. Each is a pitch in hertz, or 0 for silence, and seconds."""
    parts = [np.arange(round(seconds * rate)) * pitch / rate for pitch, seconds in tones]
    samples = loudness * 32767 * np.sin(2 * np.pi * np.concatenate(parts))
    with wave.open(str(name), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.repeat(channels).astype("<i2").tobytes())


def ffmpeg(path, *output):
    """Return what ffmpeg writes to its standard output, given a file and the output's options."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, *map(str, output), "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout


def samples_in(path, rate=RATE):
    """Return the first channel of a file's sound. Nothing is clipped."""
    first_channel = ["-vn", "-af", "pan=mono|c0=c0", "-ar", rate, "-f", "f32le"]
    return np.frombuffer(ffmpeg(path, *first_channel), "<f4")


def loudness_of(path, pitch, window=0.1):
    """Return how loud one pitch is in each window of time, as a share of a tone's loudness."""
    samples = samples_in(path)
    size = round(window * RATE)
    windows = samples[: len(samples) // size * size].reshape(-1, size)
    wave_of_pitch = np.exp(2j * np.pi * pitch * np.arange(size) / RATE)
    return 2 * np.abs(windows @ wave_of_pitch) / size / LOUDNESS


def times_of(path, pitch, louder_than=0.5):
    """Return the start and end of each stretch in which a pitch is heard, to 0.02 seconds."""
    is_heard = loudness_of(path, pitch, window=0.02) > louder_than
    edges = np.flatnonzero(np.diff(is_heard, prepend=False, append=False))
    return (edges.reshape(-1, 2) / 50).tolist()
