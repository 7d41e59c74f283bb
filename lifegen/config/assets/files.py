"""Finds and reads the files that a config names, such as patterns, themes, fonts and sound."""

from pathlib import Path
from typing import Any

from pydantic import ValidationInfo

from lifegen.base.errors import InputError, did_you_mean
from lifegen.base.files import is_file, read_bytes
from lifegen.base.progress import report_input
from lifegen.config.tree import input_error_at, path_of

_LONGEST_PATH_SHOWN = 300  # characters


def find_input_file(value: Any) -> Path:
    """Return the path of the file that a value names, or raise an InputError if there is none."""
    path = path_of(value)
    report_input(path)
    if is_file(path):
        return path
    # The config may have been written on Windows.
    with_forward_slashes = path.parent / path.name.replace("\\", "/")
    if is_file(with_forward_slashes):
        report_input(with_forward_slashes)
        return with_forward_slashes
    try:
        names_in_folder = [entry.name for entry in path.parent.iterdir()]
    except (OSError, ValueError):
        names_in_folder = []
    hint = did_you_mean(path.name, names_in_folder)
    raise input_error_at(value, f"there is no file {str(path)[:_LONGEST_PATH_SHOWN]!r}{hint}")


def record_input_file(value: Any, info: ValidationInfo) -> Path:
    """Find the file that a value names, and record it as one of the config's inputs."""
    path = find_input_file(value)
    if info.context:
        info.context.inputs.append(path)
    return path


def read_input_file(value: Any, info: ValidationInfo, limit: int) -> tuple[Path, bytes]:
    """Return the path and contents of an input file, which may have up to `limit` bytes."""
    path = record_input_file(value, info)
    refuse_large_file(path, limit)
    return path, read_bytes(path, limit)


def refuse_large_file(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 10**6} MB")
