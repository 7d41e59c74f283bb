"""Expands `*.rle` and `~` in sources on Windows, where the shell leaves that to the program.

Typer's own expansion is turned off, because it also replaces variables, and in every argument.
That would turn the RLE `3o$$3o!` into `3o$3o!`.

`app.py` applies it to the command line before a command runs.
"""

import glob
import os
import sys

from lifegen.base.errors import InputError


def expand_sources(sources: list[str] | None) -> list[str]:
    """Replace each source that has wildcards by the paths that it matches."""
    return [match for source in sources or [] for match in _find_matches(source)]


def expand_source(source: str) -> str:
    """Expand the wildcards in the source of a command that takes only one."""
    matches = _find_matches(source)
    if len(matches) > 1:
        raise InputError(f"{source} matches {len(matches)} files, but this command takes only one")
    return matches[0]


def _find_matches(source: str) -> list[str]:
    """Return the paths that a source matches, or the source itself if there are none."""
    if sys.platform != "win32":
        return [source]
    path = os.path.expanduser(source)  # noqa: PTH111 (a source may be RLE, which Path would alter)
    if os.path.lexists(path):  # The brackets in a name such as `gun[1].rle` are not wildcards.
        return [path]
    return sorted(glob.glob(path, recursive=True)) or [path]  # noqa: PTH207
