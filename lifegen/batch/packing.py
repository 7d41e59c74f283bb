"""Packs a job together with its files of sound and of boards, for a machine that shares no disk.

A config holds the contents of its other inputs, but only the paths of these, which may be large.
"""

import io
import pickle
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from lifegen.base import limits
from lifegen.base.errors import error_location
from lifegen.base.files import read_bytes
from lifegen.batch.jobs import Job
from lifegen.boards.files import BoardFile
from lifegen.config.assets.audio import Sound
from lifegen.config.assets.files import refuse_large_file

LargeFile: TypeAlias = Sound | BoardFile


@dataclass(frozen=True)
class PackedJob:
    """Holds a pickled job, in which each large file is replaced by its index in `files`."""

    pickled: bytes
    files: list[tuple[LargeFile, bytes]]  # each with its contents


def pack_job(job: Job) -> PackedJob:
    indexes: dict[LargeFile, int] = {}

    class FileFinder(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            return indexes.setdefault(value, len(indexes)) if isinstance(value, LargeFile) else None

    pickled = io.BytesIO()
    FileFinder(pickled).dump(job)
    return PackedJob(pickled.getvalue(), [(file, _read_contents(file)) for file in indexes])


def _read_contents(file: LargeFile) -> bytes:
    with error_location(str(file.path)):
        refuse_large_file(file.path, limits.DASK_FILE_BYTES)
        return read_bytes(file.path, limits.DASK_FILE_BYTES)


def unpack_job(packed: PackedJob, folder: Path) -> Job:
    """Write a job's large files into a folder, and return the job with their new paths."""
    files = []
    for index, (file, data) in enumerate(packed.files):
        path = folder / str(index) / file.path.name  # Messages give the name.
        path.parent.mkdir()
        path.write_bytes(data)
        files.append(replace(file, path=path))

    class FilePlacer(pickle.Unpickler):
        def persistent_load(self, index: int) -> LargeFile:
            return files[index]

    job: Job = FilePlacer(io.BytesIO(packed.pickled)).load()
    return job
