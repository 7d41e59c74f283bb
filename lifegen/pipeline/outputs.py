"""Moves a finished draft, the temporary file that an output is written to, into its place.

`steps.py` calls it after a render, and `batch/runs.py` after a worker's job.
"""

from itertools import count, takewhile
from pathlib import Path

from lifegen.base.writing import publish_draft, reporting_write_errors
from lifegen.config.schema.output import Target
from lifegen.pipeline.marks import has_fingerprint


def install_draft(draft: Path, target: Target) -> list[Path]:
    """Move a draft to its target's path, and return the files that it became.

    The draft of a numbered sequence is a folder of files named 0, 1, 2, …
    """
    if not target.is_sequence:
        publish_draft(draft, target.path)
        return [target.path]
    paths = [target.path_of_frame(number) for number, _ in enumerate(draft.iterdir())]
    for number, path in enumerate(paths):
        publish_draft(draft / str(number), path)
    # Frames left by a longer run would pass for the end of this one.
    later_paths = map(target.path_of_frame, count(len(paths)))
    for stale in takewhile(has_fingerprint, later_paths):
        with reporting_write_errors(stale):
            stale.unlink()
    return paths
