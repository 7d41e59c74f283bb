"""Builds an ffmpeg filter graph for sound as a tree of `Stream`s, and writes it in ffmpeg's syntax.

`mixing.py` uses it. Files are opened inside the graph, by the `amovie` filter. An `-i` for each
would cost threads and buffers, and hundreds would not fit on Windows' command line.
"""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

_LONGEST_INLINE_GRAPH = 8000  # characters


class Stream(NamedTuple):
    """Holds a chain of filters, and the streams that go into the first of them."""

    filters: str
    inputs: tuple["Stream", ...] = ()

    def then(self, *filters: str) -> "Stream":
        """Return this stream after more filters."""
        return self._replace(filters=",".join([self.filters, *filters]))


def open_sound_file(path: Path, loops: bool = False) -> Stream:
    """Return the first audio stream of a file, played once or for ever."""
    options = {
        "filename": f"file:{path}",
        "streams": "a:0",
        "loop": "0" if loops else "1",
        "format_opts": "protocol_whitelist=file",  # A playlist must not lead to the network.
    }
    return Stream("amovie=" + ":".join(f"{key}={_escape(text)}" for key, text in options.items()))


def _escape(value: str) -> str:
    """Escape an option's value twice: for the filter's list of options, and then for the graph."""
    for special_characters in (r"[\\':=\s]", r"[\\'\[\],;\s]"):
        value = re.sub(special_characters, r"\\\g<0>", value)
    return value


def make_graph_arguments(stream: Stream, script: Path) -> list[object]:
    """Return the arguments that put a stream in ffmpeg's output. A long graph goes in `script`."""
    graph = ";".join(_list_chains(stream, "[sound]", count()))
    if len(graph) <= _LONGEST_INLINE_GRAPH:
        return ["-filter_complex", graph, "-map", "[sound]"]
    script.write_bytes(os.fsencode(graph))
    return ["-/filter_complex", script, "-map", "[sound]"]  # This needs ffmpeg 7.


def _list_chains(stream: Stream, label: str, numbers: Iterator[int]) -> Iterator[str]:
    """Yield the chains that make a stream, such as `[s0][s1]amix=inputs=2[label]`."""
    input_labels = [f"[s{next(numbers)}]" for _ in stream.inputs]
    for source, input_label in zip(stream.inputs, input_labels, strict=True):
        yield from _list_chains(source, input_label, numbers)
    yield "".join(input_labels) + stream.filters + label
