"""Shutting out the user's matplotlibrc, and leaving it as it was."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib

_OURS: dict[Any, Any] = {
    **{key: value for key, value in matplotlib.rcParamsDefault.items() if "backend" not in key},
    "svg.hashsalt": "lifegen",  # Without it, the ids in an SVG differ from run to run.
}
_LOCK = threading.RLock()


@contextmanager
def default_settings() -> Iterator[None]:
    """The settings belong to the whole process, so nothing may yield to its caller inside."""
    with _LOCK, matplotlib.rc_context():
        dict.update(matplotlib.rcParams, _OURS)  # They are valid already, and checking is slow.
        yield
