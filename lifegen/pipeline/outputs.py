"""Putting a finished draft in its target's place."""

from itertools import count, takewhile
from pathlib import Path

from lifegen.base.files import publish, reporting_write_errors
from lifegen.config.schema.output import Target
from lifegen.pipeline.fingerprint import is_stamped


def install(draft: Path, target: Target) -> list[Path]:
    """A sequence's draft is a folder of files named 0, 1, 2, …"""
    if not target.is_sequence:
        publish(draft, target.path)
        return [target.path]
    paths = [target.numbered(number) for number, _ in enumerate(draft.iterdir())]
    for number, path in enumerate(paths):
        publish(draft / str(number), path)
    # Frames left by a longer run would pass for the end of this one.
    for stale in takewhile(is_stamped, map(target.numbered, count(len(paths)))):
        with reporting_write_errors(stale):
            stale.unlink()
    return paths
