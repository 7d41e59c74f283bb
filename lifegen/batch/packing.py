"""Packs a job together with its sound files, for a machine that shares no disk.

A config holds the contents of its other inputs, but only the paths of its sounds, which may be
large. `cluster.py` packs each job on the user's machine, and unpacks it on a Dask worker.
"""

import io
import pickle
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import error_location
from lifegen.base.files import read_bytes
from lifegen.batch.jobs import Job
from lifegen.config.assets.audio import Sound


@dataclass(frozen=True)
class PackedJob:
    """Holds a pickled job, in which each sound is replaced by its index in `sounds`."""

    pickled: bytes
    sounds: list[tuple[Sound, bytes]]  # each with the contents of its file


def pack_job(job: Job) -> PackedJob:
    indexes: dict[Sound, int] = {}

    class SoundFinder(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            return indexes.setdefault(value, len(indexes)) if isinstance(value, Sound) else None

    pickled = io.BytesIO()
    SoundFinder(pickled).dump(job)
    return PackedJob(pickled.getvalue(), [(sound, _read_sound_file(sound)) for sound in indexes])


def _read_sound_file(sound: Sound) -> bytes:
    with error_location(str(sound.path)):
        return read_bytes(sound.path, limits.AUDIO_BYTES)


def unpack_job(packed: PackedJob, folder: Path) -> Job:
    """Write a job's sound files into a folder, and return the job with their new paths."""
    sounds = []
    for index, (sound, data) in enumerate(packed.sounds):
        path = folder / str(index) / sound.path.name  # Messages give the name.
        path.parent.mkdir()
        path.write_bytes(data)
        sounds.append(replace(sound, path=path))

    class SoundPlacer(pickle.Unpickler):
        def persistent_load(self, index: int) -> Sound:
            return sounds[index]

    job: Job = SoundPlacer(io.BytesIO(packed.pickled)).load()
    return job
