"""Run-length encoding, the format of LifeWiki, the forums and Golly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifegen.base.errors import InputError, blaming
from lifegen.base.files import error_at, place_in
from lifegen.base.geometry import Box, Cell, Ints, around
from lifegen.life.cells import Cells, check_count, check_reach
from lifegen.life.colony import Colony, Credits, body_of, colony_of, credits_of
from lifegen.patterns.notes import comment_lines, content_start, credits_in, rule_at, tagged_lines
from lifegen.rules.overlays import ONCE_ALIVE
from lifegen.rules.rule import CONWAY, Rule
from lifegen.rules.topology import Topology

_RULE = r"(?:r|rules?)[ \t]*+[=:][ \t]*+(?P<rule>[^\n]*)"
_RULE_LINE = re.compile(rf"(?i)[ \t]*+{_RULE}")
_HEADER = re.compile(
    rf"""(?ix) [ \t]*+ x[ \t]*+=[ \t]*+ (?P<width>-?\d{{1,20}}+)? [ \t,;]*+
    (?:y[ \t]*+=[ \t]*+ (?P<height>-?\d{{1,20}}+)?)? [ \t,;]*+
    (?:(?!rule|r\b)\w{{1,9}}[ \t]*+=[ \t]*+ -?\d++ [ \t,;]*+)*+
    (?:\s*+{_RULE})?"""
)
# The header and the body on one line
_FOLDED_BODY = re.compile(r"(?<=\S)[ \t](?=[\dbo$][\dbo$ ]*+(?:!|(?<=[bo$])$))")
_BARE_BODY = re.compile(r"[ \t]*+(?=[^\n]*[\d$!]|[bo]++\n[\dbo$]*[\d$!])[\d$ \t]*+[bo.xyA!]")
_BARE_LINE = re.compile(r"[\dbo.xyA$ \t]*+(?:!|\n|\Z)")
_COMMENT_OR_END = re.compile(r"(?m)^[ \t]*+#[^\n]*|!")
_POSITION = re.compile(r"([+-]?\d{1,30})[ \t,]+([+-]?\d{1,30})\b")
_GENERATION = re.compile(r"\bGen[ \t]*+=[ \t]*+([+-]?\d{1,80})\b")

Letters = NDArray[np.uint8]

_DIGITS = b"0123456789"
_CHUNK = 1 << 18  # bytes decoded at a time, to stay in the processor's cache
_LINE_WIDTH = 70


@dataclass(frozen=True)
class _Alphabet:
    dead: bytes
    alive: bytes


_TWO_STATE = _Alphabet(b"b.", b"oxyzA")
_HISTORY = _Alphabet(b"b.BD", b"oACE")
_SUPER = _Alphabet(b"b.BDHJLNPRTVX", b"oACEGIKMOQSUW")


def has_header(text: str) -> bool:
    return bool(_HEADER.match(text, _start(text)))


def is_bare(text: str) -> bool:
    """Whether this is a body with no header."""
    start = _start(text)
    has_letters = re.compile(r"[bo$!]").search(text, start)  # Dots and digits alone are a grid.
    return bool(has_letters and _BARE_LINE.match(text, start) and _BARE_BODY.match(text, start))


def _start(text: str) -> int:
    """Where the header or the body starts, after any comments and a rule on its own line."""
    start = content_start(text)
    rule = _RULE_LINE.match(text, start)
    return content_start(text, rule.end()) if rule else start


def read(text: str) -> Colony:
    start = _start(text)
    header = _HEADER.match(text, start)
    body_start = _body_start(text, header) if header else start
    notes = list(tagged_lines(text[:body_start]))
    rule, spelling = _rule(text, header, notes, body_start)
    letters = _alphabet(spelling)
    corner = _corner(notes, header, rule.topology)
    cells = cells_in(text, body_start, letters, corner)
    markings = None if letters is _TWO_STATE else _markings(text, body_start, letters, corner)
    with blaming(line=_line_of(text, body_start)):
        return colony_of(cells, rule, _credits(notes)._replace(markings=markings))


def _markings(text: str, start: int, letters: _Alphabet, corner: Cell) -> Cells | None:
    symbols = _symbols(_body(text, start)[0], letters) or b""
    marked = [
        _Runs(symbols, _Alphabet(b"", bytes([letter])), corner).in_states(state)
        for state, letter in enumerate(b"BCDE", ONCE_ALIVE)
        if letter in symbols
    ]
    return Cells.union(marked) if marked else None


def cells_in(
    text: str, start: int = 0, letters: _Alphabet = _TWO_STATE, corner: Cell = (0, 0)
) -> Cells:
    """The cells of the runs from `start` to the final `!`."""
    body, end = _body(text, start)
    symbols = _symbols(body, letters)
    if symbols is None:
        raise _bad_symbol(text, start, end, letters)
    with blaming(line=_line_of(text, start)):
        return _Runs(symbols, letters, corner)


def _line_of(text: str, body_start: int) -> int:
    return place_in(text, body_start + text.startswith("\n", body_start)).line


def _alphabet(rule: str) -> _Alphabet:
    if "super" in rule.lower():
        return _SUPER
    return _HISTORY if "history" in rule.lower() else _TWO_STATE


def _body_start(text: str, header: re.Match[str]) -> int:
    folded = header["rule"] and _FOLDED_BODY.search(text, header.start("rule"), header.end())
    return folded.start() if folded else header.end()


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


def _rule(
    text: str, header: re.Match[str] | None, notes: list[re.Match[str]], end: int
) -> tuple[Rule, str]:
    spellings = [(note.start("rest"), note["rest"]) for note in notes if _names_rule(note)]
    if own_line := _RULE_LINE.match(text, content_start(text)):
        spellings.append((own_line.start("rule"), own_line["rule"].rstrip(" \t,;")))
    if header and (header["rule"] or "").strip():
        spellings.append((header.start("rule"), text[header.start("rule") : end].rstrip(" \t,;")))
    if not spellings:
        return CONWAY, ""
    return rule_at(text, *spellings[-1]), spellings[-1][1]


def _names_rule(note: re.Match[str]) -> bool:
    """`#r` gives a rule. `#R` gives a position, unless what follows is no position."""
    if note["tag"] not in ("r", "R") or note.end("tag") == note.start("rest"):
        return False
    return bool(note["rest"]) and not _POSITION.match(note["rest"])


def _credits(notes: list[re.Match[str]]) -> Credits:
    def lines(*tags: str) -> list[str]:
        return [note["rest"].strip() for note in notes if note["tag"] in tags]

    name, *more_names = lines("N") or [""]
    credits = credits_in([*more_names, *lines("C", "c", "D", "")], name, ", ".join(lines("O")))
    generation = _GENERATION.search(" ".join(lines("CXRLE")))
    return credits._replace(generation=int(generation[1])) if generation else credits


def _corner(
    notes: list[re.Match[str]], header: re.Match[str] | None, grid: Topology | None
) -> Cell:
    """The file column and row of the first run."""
    for note in sorted(notes, key=lambda note: note["tag"] != "CXRLE"):
        rest = note["rest"].partition("Pos")[2].lstrip(" =") if note["tag"] == "CXRLE" else ""
        if match := _POSITION.match(note["rest"] if note["tag"] in ("P", "R") else rest):
            return int(match[1]), int(match[2])
    if not grid:
        return 0, 0
    # Golly centres a pattern whose stated size fits the grid, and starts any other at its corner.
    width, height = (int(header[side] or 0) if header else 0 for side in ("width", "height"))
    if not (0 < width <= (grid.width or width) and 0 < height <= (grid.height or height)):
        width, height = grid.width, grid.height
    return -(width // 2), -(height // 2)


def _symbols(body: str, letters: _Alphabet) -> bytes | None:
    """The body without white space, or None if anything in it is not a run."""
    symbols = body.encode("ascii", "replace").translate(None, b" \t\n")
    if letters is _SUPER:
        symbols = symbols.replace(b"pA", b"A")  # state 25
    if symbols.translate(None, _DIGITS + b"$" + letters.dead + letters.alive):
        return None
    return None if b"A" in symbols and re.search(rb"[xy]A", symbols) else symbols


def _bad_symbol(text: str, start: int, end: int, letters: _Alphabet) -> InputError:
    known = re.escape((letters.dead + letters.alive).decode())
    sound = r"|p\s*A" if letters is _SUPER else ""
    finder = re.compile(rf"(?m)^[ \t]*+#[^\n]*{sound}|([^0-9$ \t\n{known}]|[xy]\s*A)")
    match = next(match for match in finder.finditer(text, start, end) if match[1])
    symbol = match[1][-1]
    if symbol == "F" and letters is not _TWO_STATE:
        cause = "LifeHistory's state 6 (F) kills its neighbours, so this is not Conway's Life"
    elif "A" <= symbol <= "X":
        cause = f"{symbol!r} is a state of a multi-state rule; lifegen reads two-state patterns"
    else:
        cause = f"unexpected {symbol!r} in RLE, which has only counts, b, o, $ and a final !"
    return error_at(text, match.start(), cause)


class _Runs(Cells):
    """Cells that are counted at once but listed only on first use, so limits come first."""

    def __init__(self, symbols: bytes, letters: _Alphabet, corner: Cell) -> None:
        check_reach(max(map(abs, corner)))
        self._runs: list[tuple[Ints, Ints, Ints]] = []
        self._population = 0
        self.box = None
        for columns, rows, lengths in _live_runs(symbols, letters):
            check_count(self._population + lengths.sum(dtype=float))
            self._population += int(lengths.sum())
            right = int((columns + lengths).max()) - 1
            box = Box(int(columns.min()), right, -int(rows[-1]), -int(rows[0]))
            self.box = around(self.box, box.moved(corner[0], -corner[1]))
            self._runs.append((columns + corner[0], -corner[1] - rows, lengths))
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


def _live_runs(symbols: bytes, letters: _Alphabet) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The first column, the row and the length of each run of live cells, a chunk at a time."""
    is_alive = np.zeros(256, bool)
    is_alive[list(letters.alive)] = True
    column = row = 0
    for chunk in _chunks(symbols):
        tags, counts = _runs(chunk)
        breaks = np.flatnonzero(tags == ord("$"))
        live = np.flatnonzero(is_alive.take(tags))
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
            yield columns, np.repeat(rows, runs_in_row), lengths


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
        chunk = symbols[start : start + _CHUNK].rstrip(_DIGITS)
        check_reach(0 if chunk else float("inf"))
        yield chunk
        start += len(chunk)


def _runs(chunk: bytes) -> tuple[Letters, Ints]:
    """Each run's letter and count."""
    codes = np.frombuffer(b"$" + chunk, np.uint8)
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


def write(colony: Colony) -> str:
    cells = body_of(colony).listed().in_reading_order()
    box = cells.box or Box(0, -1, 1, 0)
    generation = credits_of(colony).generation
    age = "" if generation is None else f" Gen={generation}"
    return (
        f"#CXRLE Pos={box.x0},{-box.y1}{age}\n"  # Golly heeds this only on the first line.
        + comment_lines(credits_of(colony), "#C ", name="#N ", author="#O ")
        + f"x = {box.width}, y = {box.height}, rule = {colony.rule}\n"
        + (_spell(*_encode(cells.xs - box.x0, box.y1 - cells.ys)) if cells.box else "")
        + "!\n"
    )


def _encode(columns: Ints, rows: Ints) -> tuple[Letters, Ints]:
    """The letters and counts for cells in reading order."""
    down = np.diff(rows, prepend=0)
    gaps = np.where(down > 0, columns, np.diff(columns, prepend=-1) - 1)
    starts = np.flatnonzero((down > 0) | (gaps > 0) | (np.arange(len(rows)) == 0))
    counts = np.stack([down[starts], gaps[starts], np.diff(starts, append=len(rows))], 1).ravel()
    return np.tile(np.frombuffer(b"$bo", np.uint8), len(starts))[counts > 0], counts[counts > 0]


def _spell(tags: Letters, counts: Ints) -> str:
    """Runs as lines of text, with no run broken across two."""
    digits = np.searchsorted(10 ** np.arange(19), counts, "right") * (counts > 1)
    ends = np.cumsum(digits + 1)
    ends += (ends - 1) // (_LINE_WIDTH - 1 - int(digits.max()))  # room for the line breaks
    text = np.full(ends[-1], ord("\n"), np.uint8)
    text[ends - 1] = tags
    for power in range(int(digits.max())):
        has = np.flatnonzero(digits > power)
        text[ends[has] - 2 - power] = ord("0") + counts[has] // 10**power % 10
    return text.tobytes().decode()
