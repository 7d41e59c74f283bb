"""The body of RLE and of MCell: counts, and a letter or two for each state."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.base.errors import InputError, error_location
from lifegen.base.files import error_at, place_in
from lifegen.base.geometry import Box, Cell, Ints, bounding_box
from lifegen.life.cells import Cells, check_count, check_reach
from lifegen.rules.transitions import States

Codes = NDArray[Any]  # a letter, plus 256 times any that goes before it

_COMMENT_OR_END = re.compile(r"(?m)^[ \t]*+#[^\n]*|!")
_DIGITS = b"0123456789"
_CHUNK = 1 << 18  # bytes decoded at a time, to stay in the processor's cache
_LINE_WIDTH = 70
_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWX"
_ROW_END, _UNKNOWN = -1, -2


class Alphabet(NamedTuple):
    states: int
    prefixes: str = "pqrstuvwxy"  # for each further 24 states

    def spellings(self) -> list[str]:
        """Of each state from 0."""
        pairs = product(["", *self.prefixes], _CAPITALS)
        return [".", *map("".join, pairs)][: self.states]


def _code_of(letters: str) -> int:
    return int.from_bytes(letters.encode("ascii", "replace"))


@cache
def _meanings(alphabet: Alphabet) -> NDArray[np.int16]:
    """The state of each code."""
    table = np.full(1 << 15, _UNKNOWN, np.int16)
    spellings = {"$": _ROW_END, "b": 0, "o": 1} | dict.fromkeys("xyz" * (alphabet.states == 2), 1)
    spellings |= {letters: state for state, letters in enumerate(alphabet.spellings())}
    table[list(map(_code_of, spellings))] = list(spellings.values())
    return table


class _UnknownSymbol(Exception):
    pass


def cells_in(text: str, start: int, alphabet: Alphabet, corner: Cell = (0, 0)) -> Cells:
    """The cells of the runs from `start` to the final `!`."""
    body, end = _body(text, start)
    try:
        with error_location(line=line_of(text, start)):
            return _Runs(
                body.encode("ascii", "replace").translate(None, b" \t\n"), alphabet, corner
            )
    except _UnknownSymbol:
        raise _bad_symbol(text, start, end, alphabet) from None


def line_of(text: str, body_start: int) -> int:
    return place_in(text, body_start + text.startswith("\n", body_start)).line


def _body(text: str, start: int) -> tuple[str, int]:
    """The runs, without comment lines, and where in the text they end."""
    end = text.find("!", start) % (len(text) + 1)
    if text.find("#", start, end) < 0:
        return text[start:end], end
    pieces = []
    for match in _COMMENT_OR_END.finditer(text, start):
        pieces.append(text[start : match.start()])
        if match[0] == "!":
            return "".join(pieces), match.start()
        start = match.end()
    return "".join(pieces) + text[start:], len(text)


def _bad_symbol(text: str, start: int, end: int, alphabet: Alphabet) -> InputError:
    meanings = _meanings(alphabet)
    symbols = re.compile(
        rf"(?m)^[ \t]*+#[^\n]*|([{alphabet.prefixes}][ \t\n]*+[A-X]|[^0-9bo$. \t\n])"
    )
    matches = symbols.finditer(text, start, end)
    found = ((match, re.sub("[ \t\n]", "", match[1])) for match in matches if match[1])
    match, symbol = next(pair for pair in found if meanings[_code_of(pair[1])] == _UNKNOWN)
    if symbol[-1] not in _CAPITALS:
        cause = f"unexpected {symbol!r} in RLE, which has only counts, states, $ and a final !"
    else:
        cause = f"{symbol!r} is a state of a multi-state rule, and this one has {alphabet.states}"
    return error_at(text, match.start(), cause)


class _Runs(Cells):
    """Cells that are counted at once but listed only on first use, so limits come first."""

    def __init__(self, symbols: bytes, alphabet: Alphabet, corner: Cell) -> None:
        check_reach(max(map(abs, corner)))
        self._runs: list[tuple[Ints, Ints, Ints]] = []
        self._population = 0
        self.box = None
        states = [np.empty(0, np.uint8)]
        for columns, rows, lengths, their_states in _live_runs(symbols, alphabet):
            check_count(self._population + lengths.sum(dtype=float))
            self._population += int(lengths.sum())
            right = int((columns + lengths).max()) - 1
            box = Box(int(columns.min()), right, -int(rows[-1]), -int(rows[0]))
            self.box = bounding_box(self.box, box.moved(corner[0], -corner[1]))
            self._runs.append((columns + corner[0], -corner[1] - rows, lengths))
            states += [their_states.repeat(lengths)] if alphabet.states > 2 else []
        self._states = np.concatenate(states) if alphabet.states > 2 else None
        check_reach(self.box.reach if self.box else 0)

    @property
    def population(self) -> int:
        return self._population

    @cached_property
    def xs(self) -> Ints:  # type: ignore[override]
        xs = np.arange(self._population, dtype=np.int64)
        done = 0
        for lefts, _, lengths in self._runs:
            firsts = done + np.cumsum(lengths) - lengths
            count = int(lengths.sum())
            xs[done : done + count] += np.repeat(lefts - firsts, lengths)
            done += count
        return xs

    @cached_property
    def ys(self) -> Ints:  # type: ignore[override]
        rows = [np.repeat(ys, lengths) for _, ys, lengths in self._runs]
        return np.concatenate([np.empty(0, np.int64), *rows])


def _live_runs(symbols: bytes, alphabet: Alphabet) -> Iterator[tuple[Ints, Ints, Ints, States]]:
    """The first column, row, length and state of each run of cells, a chunk at a time."""
    column = row = 0
    for chunk in _chunks(symbols):
        tags, counts = _runs(_codes(chunk, alphabet))
        states = _meanings(alphabet).take(tags)
        if states.min() == _UNKNOWN:
            raise _UnknownSymbol
        breaks = np.flatnonzero(states == _ROW_END)
        live = np.flatnonzero(states > 0)
        row_steps, counts[breaks] = counts[breaks], 0
        _check_sums(counts, breaks, column, row + row_steps.sum(dtype=float))
        ends = np.cumsum(counts)
        row_starts = np.append(-column, ends[breaks])
        rows = np.cumsum(np.append(row, row_steps))
        runs_in_row = np.diff(np.searchsorted(live, breaks), prepend=0, append=len(live))
        # `ends` can wrap round over many long rows, but differences within a row stay right.
        column, row = int((ends[-1:] - row_starts[-1:])[0]), int(rows[-1])
        if len(live):
            lengths = counts.take(live)
            columns = ends.take(live) - lengths - np.repeat(row_starts, runs_in_row)
            yield columns, np.repeat(rows, runs_in_row), lengths, states[live].astype(np.uint8)


def _check_sums(counts: Ints, breaks: Ints, column: int, last_row: float) -> None:
    """Refuse rows so long or so many that 64 bits could lose count."""
    widest = float(counts.max()) * len(counts)
    if widest > 1e17:
        widest = np.add.reduceat(counts.astype(float), np.append(0, breaks)).max()
    check_reach(max(column + widest, last_row) / 3)


def _chunks(symbols: bytes) -> Iterator[bytes]:
    start = 0
    symbols = symbols.rstrip(_DIGITS)
    while start < len(symbols):
        end = start + _CHUNK
        chunk = symbols[start : end + symbols[end : end + 1].isupper()].rstrip(_DIGITS)
        check_reach(0 if chunk else float("inf"))
        yield chunk
        start += len(chunk)


def _codes(chunk: bytes, alphabet: Alphabet) -> Codes:
    """After a `$`, which keeps the first count from running off the start."""
    letters = np.frombuffer(b"$" + chunk, np.uint8)
    if chunk.islower():
        return letters
    is_prefix = letters[:-1] - np.uint8(ord(alphabet.prefixes[0])) < len(alphabet.prefixes)
    prefixes = np.flatnonzero(is_prefix & (letters[1:] - np.uint8(ord("A")) < len(_CAPITALS)))
    codes = letters.astype(np.uint16)
    codes[prefixes + 1] |= codes[prefixes] << 8
    return np.delete(codes, prefixes)


def _runs(codes: Codes) -> tuple[Codes, Ints]:
    """Each run's code and count."""
    digits = codes - np.uint8(ord("0"))
    places = np.flatnonzero(digits > 9)[1:]
    last = digits.take(places - 1)
    counts = np.where(last > 9, np.uint8(1), last).astype(np.int64)
    longer = np.flatnonzero((last <= 9) & (digits.take(places - 2) <= 9))
    for power in range(1, 20):
        if not len(longer):
            break
        digit = digits[places[longer] - 1 - power].astype(np.int64)
        check_reach(float(digit.max()) * 10.0**power / 3 if power < 19 else float("inf"))
        counts[longer] += digit * 10**power
        longer = longer[digits[places[longer] - 2 - power] <= 9]
    if not counts.all():
        raise InputError("the RLE has a run of length 0")
    return codes.take(places), counts


def spelled(columns: Ints, rows: Ints, states: States, alphabet: Alphabet) -> str:
    """The runs for cells in reading order."""
    letters = ["b", "o"] if alphabet.states == 2 else alphabet.spellings()
    codes = np.array(list(map(_code_of, letters)), np.uint16)
    down = np.diff(rows, prepend=0)
    gaps = np.where(down > 0, columns, np.diff(columns, prepend=-1) - 1)
    starts = np.flatnonzero((down > 0) | (gaps > 0) | (np.diff(states, prepend=np.uint8(0)) != 0))
    counts = np.stack([down[starts], gaps[starts], np.diff(starts, append=len(rows))], 1).ravel()
    tags = np.stack(np.broadcast_arrays(np.uint16(ord("$")), codes[0], codes[states[starts]]), 1)
    return _in_lines(tags.ravel()[counts > 0], counts[counts > 0])


def _in_lines(tags: Codes, counts: Ints) -> str:
    """With no run broken across two."""
    digits = np.searchsorted(10 ** np.arange(19), counts, "right") * (counts > 1)
    has_prefix = tags > 255
    lengths = digits + has_prefix + 1
    ends = np.cumsum(lengths)
    ends += (ends - 1) // (_LINE_WIDTH - int(lengths.max()))  # room for the line breaks
    text = np.full(ends[-1], ord("\n"), np.uint8)
    text[ends - 1] = tags & 255
    text[ends[has_prefix] - 2] = tags[has_prefix] >> 8
    ends -= has_prefix
    for power in range(int(digits.max())):
        has = np.flatnonzero(digits > power)
        text[ends[has] - 2 - power] = ord("0") + counts[has] // 10**power % 10
    return text.tobytes().decode()
