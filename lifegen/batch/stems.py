"""Chooses stems, which are the names of a source's output files without their suffixes.

`sources.load_sources` makes a batch's stems distinct. Galleries and the plug-ins put them in URLs.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path

_LONGEST_STEM = 80  # characters, which leaves room for a suffix on any file system


def make_url_safe(stem: str) -> str:
    """Return a form of a stem that is short, and has no spaces or punctuation to upset a link."""
    return re.sub(r"[^\w.-]+", "-", stem)[-_LONGEST_STEM:].strip("-._") or "pattern"


def make_distinct(stems: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Lengthen stems that clash, until all differ even when made URL-safe and compared caselessly.

    `labels` holds the path or name of each stem's source.
    """
    distinct = list(stems)
    for attempt in count():
        keys = [make_url_safe(stem).casefold() for stem in distinct]
        uses = Counter(keys)
        if len(uses) == len(distinct):
            break
        for index, key in enumerate(keys):
            if uses[key] > 1:
                distinct[index] = _lengthen(distinct[index], labels[index], attempt, index + 1)
    return distinct


def _lengthen(stem: str, label: str, attempt: int, number: int) -> str:
    """Add the source's suffix at the first attempt, then its folder, and then its number."""
    path = Path(label)
    if attempt == 0:
        return path.name.replace(".", "-") if "." in label else stem
    if attempt == 1:
        return f"{path.absolute().parent.name}-{stem}"
    return f"{stem}-{number}"
