"""Chooses stems, which are the names of a source's output files without their suffixes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path

_LONGEST_STEM = 80  # characters, which leaves room for a suffix on any file system


def make_url_safe(stem: str) -> str:
    """Return a form of a stem that is short, and has no spaces or punctuation to upset a link."""
    return re.sub(r"[^\w.-]+", "-", stem)[-_LONGEST_STEM:].strip("-._") or "pattern"


def make_distinct(
    stems: Sequence[str], paths: Sequence[Path], settled: Collection[int] = ()
) -> list[str]:
    """Lengthen stems that clash, until all differ even when made URL-safe and compared caselessly.

    `paths` holds the path or name of each stem's source. `settled` holds the indexes of stems that
    differ from each other, and must not change.
    """
    distinct = list(stems)
    for attempt in count():
        keys = [make_url_safe(stem).casefold() for stem in distinct]
        uses = Counter(keys)
        if len(uses) == len(distinct):
            break
        for index, key in enumerate(keys):
            if uses[key] > 1 and index not in settled:
                distinct[index] = _lengthen(distinct[index], paths[index], attempt, index + 1)
    return distinct


def _lengthen(stem: str, path: Path, attempt: int, number: int) -> str:
    """Add the source's suffix at the first attempt, then its folder, and then its number."""
    if attempt == 0:
        return path.name.replace(".", "-") if "." in path.name else stem
    if attempt == 1:
        return f"{path.parent.name}-{stem}" if path.parent.name else stem
    return f"{stem}-{number}"
