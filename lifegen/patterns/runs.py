"""Reads and writes the runs that make the body of an RLE or MCell file. These are two bodies:

    bo$2bo$3o!        two states: `b` is dead and `o` is alive
    .A$2.B$3pA!       more states: `.` is 0, `A` to `X` are 1 to 24, `pA` is 25, and so on

A run is a symbol, after a count unless that is 1. The symbol `$` ends a row, and `!` ends the body.
A body can be many megabytes long, so it is decoded with NumPy, a chunk at a time. There each symbol
is a number called its code: the byte of its letter, plus 256 times the byte of any prefix.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.base.errors import InputError, error_location
from lifegen.base.files import locate_offset, make_error_at
from lifegen.base.geometry import Box, Cell, Ints, bounding_box
from lifegen.life.cells import Cells, check_count, check_reach, make_reach_error
from lifegen.rules.transitions import States

Codes = NDArray[Any]  # of 8 bits, or of 16 if there may be prefixes

_COMMENT_LINE = r"(?m)^[ \t]*+#[^\n]*"
_COMMENT_OR_END = re.compile(rf"{_COMMENT_LINE}|!")
_DIGITS = b"0123456789"
_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWX"
_CHUNK_SIZE = 1 << 18  # bytes decoded at a time, to stay in the processor's cache
_MOST_DIGITS = 19  # in a count that fits in 64 bits
# Counts are distances, and two valid cells can be twice the limit on coordinates apart. So a count
# is refused only if it is over three times the limit, which is still safely within 64 bits.
_DISTANCE_MARGIN = 3
_SAFE_ROW_WIDTH = 1e17  # Rows that cannot be wider than this are not measured one by one.

_LINE_WIDTH = 70
_POWERS_OF_TEN = 10 ** np.arange(_MOST_DIGITS)

# What a code can mean, besides a state.
_ROW_END = -1
_UNKNOWN = -2


class Alphabet(NamedTuple):
    """Says how many states a body may use, and how those above 24 are written."""

    states: int
    prefixes: str = "pqrstuvwxy"  # consecutive letters, one for each further 24 states

    def list_symbols(self) -> list[str]:
        """Return the multi-state symbol of each state from 0: `.`, `A`, `B` and so on."""
        pairs = product(["", *self.prefixes], _CAPITALS)
        return [".", *map("".join, pairs)][: self.states]


def _code_of(symbol: str) -> int:
    return int.from_bytes(symbol.encode("ascii", "replace"))


@cache
def _make_state_table(alphabet: Alphabet) -> NDArray[np.int16]:
    """Return an array that gives each code's state, or `_ROW_END`, or `_UNKNOWN`."""
    meanings = {"$": _ROW_END, "b": 0, "o": 1}
    if alphabet.states == 2:  # Some files pick out live cells with these letters.
        meanings |= {"x": 1, "y": 1, "z": 1}
    meanings |= {symbol: state for state, symbol in enumerate(alphabet.list_symbols())}
    table = np.full(1 << 15, _UNKNOWN, np.int16)
    for symbol, meaning in meanings.items():
        table[_code_of(symbol)] = meaning
    return table


class _UnknownSymbolError(Exception):
    """Stops the quick decoder, which cannot say where in the text the symbol is."""


def decode_runs(text: str, start: int, alphabet: Alphabet, corner: Cell = (0, 0)) -> Cells:
    """Return the cells of the runs from `start` to the final `!`, or to the end of the text.

    `corner` is the column and the row, counted downwards, at which the first run starts.
    """
    body, end = _extract_body(text, start)
    symbols = body.encode("ascii", "replace").translate(None, delete=b" \t\n")
    try:
        with error_location(line=find_first_line_number(text, start)):
            return _LazyCells(symbols, alphabet, corner)
    except _UnknownSymbolError:
        raise _locate_unknown_symbol(text, start, end, alphabet) from None


def find_first_line_number(text: str, body_start: int) -> int:
    """Return the number of a body's first line. `body_start` may be the line break before it."""
    if text.startswith("\n", body_start):
        body_start += 1
    return locate_offset(text, body_start).line


def _extract_body(text: str, start: int) -> tuple[str, int]:
    """Return the runs without any comment lines among them, and the offset at which they end."""
    end = text.find("!", start)
    if end < 0:
        end = len(text)
    if text.find("#", start, end) < 0:
        return text[start:end], end
    pieces = []
    for match in _COMMENT_OR_END.finditer(text, start):  # That `!` may have been in a comment.
        pieces.append(text[start : match.start()])
        if match[0] == "!":
            return "".join(pieces), match.start()
        start = match.end()
    return "".join(pieces) + text[start:], len(text)


def _locate_unknown_symbol(text: str, start: int, end: int, alphabet: Alphabet) -> InputError:
    """Return an error that points at the first unknown symbol of a body that has one."""
    state_table = _make_state_table(alphabet)
    # A comment may come even between the two letters of a state. Blanks keep the offsets true.
    without_comments = re.sub(_COMMENT_LINE, lambda comment: " " * len(comment[0]), text)
    # This matches a symbol that may be unknown: `pA`, `C` or `?`.
    suspects = re.compile(rf"[{alphabet.prefixes}][ \t\n]*+[A-X]|[^0-9bo$. \t\n]")
    matches = suspects.finditer(without_comments, start, end)
    symbols = ((match.start(), re.sub("[ \t\n]", "", match[0])) for match in matches)
    unknown = ((at, symbol) for at, symbol in symbols if state_table[_code_of(symbol)] == _UNKNOWN)
    offset, symbol = next(unknown)
    if symbol[-1] not in _CAPITALS:
        cause = f"unexpected {symbol!r} in RLE, which has only counts, states, $ and a final !"
    else:
        cause = f"{symbol!r} is a state of a multi-state rule, and this one has {alphabet.states}"
    return make_error_at(text, offset, cause)


class _LiveRuns(NamedTuple):
    """Holds the runs of live cells in one chunk, with an entry in each array for each run."""

    columns: Ints  # of its first cell
    rows: Ints
    lengths: Ints
    states: States


class _LazyCells(Cells):
    """Holds cells as runs, and lists their coordinates only when those are first used.

    The population and the box are known at once, so limits are checked before memory is spent.
    """

    def __init__(self, symbols: bytes, alphabet: Alphabet, corner: Cell) -> None:
        check_reach(max(map(abs, corner)))
        left, top = corner[0], -corner[1]
        self._runs: list[tuple[Ints, Ints, Ints]] = []  # for each chunk: first xs, ys and lengths
        self._population = 0
        self.box = None
        has_states = alphabet.states > 2
        cell_states = [np.empty(0, np.uint8)]
        for columns, rows, lengths, states in _decode_live_runs(symbols, alphabet):
            check_count(self._population + lengths.sum(dtype=float))
            self._population += int(lengths.sum())
            last_column = int((columns + lengths).max()) - 1
            box = Box(int(columns.min()), last_column, -int(rows[-1]), -int(rows[0]))
            self.box = bounding_box(self.box, box.moved(left, top))
            self._runs.append((columns + left, top - rows, lengths))
            if has_states:
                cell_states.append(states.repeat(lengths))
        self._states = np.concatenate(cell_states) if has_states else None
        check_reach(self.box.reach if self.box else 0)

    @property
    def population(self) -> int:
        return self._population

    @cached_property
    def xs(self) -> Ints:  # type: ignore[override]
        # Along a run, x and the cell's index rise together, so they differ by a constant.
        xs = np.arange(self._population, dtype=np.int64)
        done = 0
        for first_xs, _, lengths in self._runs:
            first_indexes = done + np.cumsum(lengths) - lengths
            count = int(lengths.sum())
            xs[done : done + count] += np.repeat(first_xs - first_indexes, lengths)
            done += count
        return xs

    @cached_property
    def ys(self) -> Ints:  # type: ignore[override]
        chunks = [np.repeat(ys, lengths) for _, ys, lengths in self._runs]
        return np.concatenate([np.empty(0, np.int64), *chunks])


def _decode_live_runs(symbols: bytes, alphabet: Alphabet) -> Iterator[_LiveRuns]:
    """Yield the runs of live cells in each chunk that has any."""
    column = row = 0  # where the next chunk starts
    for chunk in _split_into_chunks(symbols):
        codes, counts = _read_counts(_convert_to_codes(chunk, alphabet))
        states = _make_state_table(alphabet).take(codes)
        if states.min() == _UNKNOWN:
            raise _UnknownSymbolError
        row_ends = np.flatnonzero(states == _ROW_END)  # the indexes of the runs of `$`
        live = np.flatnonzero(states > 0)  # the indexes of the runs of live cells
        row_steps = counts[row_ends]
        counts[row_ends] = 0  # Now `counts` holds only widths.
        _check_extent(counts, row_ends, column, last_row=row + row_steps.sum(dtype=float))
        # Lay all the rows end to end. A column is then a distance from the start of its own row.
        run_ends = np.cumsum(counts)
        row_starts = np.append(-column, run_ends[row_ends])
        rows = np.cumsum(np.append(row, row_steps))
        runs_in_row = np.diff(np.searchsorted(live, row_ends), prepend=0, append=len(live))
        # `run_ends` can wrap round over many long rows, but differences within a row stay right.
        # Subtracting slices, and not single numbers, keeps NumPy from warning of that.
        column = int((run_ends[-1:] - row_starts[-1:])[0])
        row = int(rows[-1])
        if len(live):
            lengths = counts.take(live)
            yield _LiveRuns(
                columns=run_ends.take(live) - lengths - np.repeat(row_starts, runs_in_row),
                rows=np.repeat(rows, runs_in_row),
                lengths=lengths,
                states=states[live].astype(np.uint8),
            )


def _check_extent(counts: Ints, row_ends: Ints, first_column: int, last_row: float) -> None:
    """Refuse rows so long or so many that 64 bits could lose count."""
    widest = float(counts.max()) * len(counts)  # a quick upper bound
    if widest > _SAFE_ROW_WIDTH:
        widest = np.add.reduceat(counts.astype(float), np.append(0, row_ends)).max()
    check_reach(max(first_column + widest, last_row) / _DISTANCE_MARGIN)


def _split_into_chunks(symbols: bytes) -> Iterator[bytes]:
    """Yield pieces of about `_CHUNK_SIZE` bytes, each of which ends with a whole run."""
    start = 0
    symbols = symbols.rstrip(_DIGITS)
    while start < len(symbols):
        end = start + _CHUNK_SIZE
        if symbols[end : end + 1].isupper():  # Keep a capital with any prefix before it.
            end += 1
        chunk = symbols[start:end].rstrip(_DIGITS)
        if not chunk:  # One count fills the whole chunk.
            raise make_reach_error()
        yield chunk
        start += len(chunk)


def _convert_to_codes(chunk: bytes, alphabet: Alphabet) -> Codes:
    """Return the code of each digit and symbol of a chunk.

    An extra `$` comes first, so that reading a count backwards never runs off the start.
    """
    letters = np.frombuffer(b"$" + chunk, np.uint8)
    if chunk.islower():  # With no capitals, there are no prefixes.
        return letters
    # Unsigned subtraction wraps round, so one comparison tests both ends of a range of letters.
    is_prefix = letters[:-1] - np.uint8(ord(alphabet.prefixes[0])) < len(alphabet.prefixes)
    is_before_capital = letters[1:] - np.uint8(ord("A")) < len(_CAPITALS)
    prefixes = np.flatnonzero(is_prefix & is_before_capital)
    codes = letters.astype(np.uint16)
    codes[prefixes + 1] |= codes[prefixes] << 8
    return np.delete(codes, prefixes)


def _read_counts(codes: Codes) -> tuple[Codes, Ints]:
    """Return the code of each run's symbol, and its count.

    All the counts are read together, backwards from their symbols: first the units, then the tens
    of those that have tens, and so on.
    """
    digits = codes - np.uint8(ord("0"))  # This is above 9 for all but a digit.
    symbol_indexes = np.flatnonzero(digits > 9)[1:]  # without the extra `$`
    units = digits.take(symbol_indexes - 1)
    counts = np.where(units > 9, np.uint8(1), units).astype(np.int64)
    unfinished = np.flatnonzero((units <= 9) & (digits.take(symbol_indexes - 2) <= 9))
    power = 1
    while len(unfinished):
        if power == _MOST_DIGITS:
            raise make_reach_error()
        digit = digits[symbol_indexes[unfinished] - 1 - power].astype(np.int64)
        check_reach(float(digit.max()) * 10.0**power / _DISTANCE_MARGIN)
        counts[unfinished] += digit * 10**power
        has_more_digits = digits[symbol_indexes[unfinished] - 2 - power] <= 9
        unfinished = unfinished[has_more_digits]
        power += 1
    if not counts.all():
        raise InputError("the RLE has a run of length 0")
    return codes.take(symbol_indexes), counts


def encode_runs(columns: Ints, rows: Ints, states: States, alphabet: Alphabet) -> str:
    """Return the runs, with no final `!`, for one or more cells in reading order.

    Columns and rows count from 0 at the top left corner.
    """
    symbols = ["b", "o"] if alphabet.states == 2 else alphabet.list_symbols()
    code_of_state = np.array(list(map(_code_of, symbols)), np.uint16)
    # Before each cell: how many rows end, and then how many dead cells there are.
    row_ends = np.diff(rows, prepend=0)
    gaps = np.where(row_ends > 0, columns, np.diff(columns, prepend=-1) - 1)
    changes_state = np.diff(states, prepend=np.uint8(0)) != 0
    starts = np.flatnonzero((row_ends > 0) | (gaps > 0) | changes_state)
    lengths = np.diff(starts, append=len(rows))
    # Each run of live cells makes three runs: `$`, dead cells and itself. Empty ones are dropped.
    counts = np.stack([row_ends[starts], gaps[starts], lengths], axis=1).ravel()
    three_codes = np.uint16(ord("$")), code_of_state[0], code_of_state[states[starts]]
    codes = np.stack(np.broadcast_arrays(*three_codes), axis=1).ravel()
    is_needed = counts > 0
    return _format_lines(codes[is_needed], counts[is_needed])


def _format_lines(codes: Codes, counts: Ints) -> str:
    """Return runs as text, in lines that break only between runs."""
    digit_counts = np.searchsorted(_POWERS_OF_TEN, counts, "right")
    digit_counts[counts == 1] = 0  # A count of 1 is not written.
    has_prefix = codes > 255
    lengths = digit_counts + has_prefix + 1
    ends = np.cumsum(lengths)
    # Leave a gap for each line break, early enough that the longest run cannot overfill a line.
    ends += (ends - 1) // (_LINE_WIDTH - int(lengths.max()))
    text = np.full(ends[-1], ord("\n"), np.uint8)
    # Each run is filled in from its end: the letter, any prefix, and then the digits.
    text[ends - 1] = codes & 255
    text[ends[has_prefix] - 2] = codes[has_prefix] >> 8
    ends -= has_prefix
    for power in range(int(digit_counts.max())):
        long_enough = np.flatnonzero(digit_counts > power)
        text[ends[long_enough] - 2 - power] = ord("0") + counts[long_enough] // 10**power % 10
    return text.tobytes().decode()
