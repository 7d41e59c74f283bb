"""Reads the `gallery.json` of the last build, to learn which files belong to which source.

The `gallery` command, in `cli/render_commands.py`, uses it.
"""

import json
from contextlib import suppress
from pathlib import Path, PurePosixPath

from lifegen.batch.sources import path_key_of


def read_item_stems(folder: Path) -> dict[str, str]:
    """Return the stem of each item's files, by the `path_key_of` its source.

    The result is empty if `gallery.json` is missing or damaged.
    """
    with suppress(OSError, ValueError, RecursionError, LookupError, TypeError, AttributeError):
        items = json.loads((folder / "gallery.json").read_bytes())["items"]
        stems = {}
        for item in items:
            files = item["files"] or item.get("kept_files")  # A failed item has the second kind.
            if files:
                stems[path_key_of(item["source"])] = PurePosixPath(files[0]).stem
        return stems
    return {}
