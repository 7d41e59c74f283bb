"""Tells a comment from a row with a stray symbol, in a grid whose live symbol is `#`.

    # a block     a comment
    ##..
    ##.@          a damaged row

Both start with `#`, and both hold something that is not a cell. Taking such a row for a comment
would lose its cells in silence. So `grid_comments.py` keeps it as a row, and `grid.py` then refuses
the stray symbol.
"""

import re
from collections.abc import Iterable

_TAG = re.compile(r"#[A-Z]")  # an empty comment in the style of RLE, such as `#C`
_SHORTEST_WORD = 3  # stray symbols in a row


class RowShape:
    """Describes the undamaged rows of a grid: their symbols, their separators and their widths."""

    def __init__(self, rows: Iterable[str], separators: str) -> None:
        rows = [row.rstrip() for row in rows if row.strip()]
        symbols = {"#"}.union(*rows)
        self._widths = {len(row) for row in rows}
        self._is_rectangle = len(rows) > 1 and len(self._widths) == 1
        self._cell_symbols = symbols - set(separators)
        if self._cell_symbols == {"#"}:  # With no dead symbol, a space is a dead cell.
            self._cell_symbols = symbols
        self._stray_symbol = re.compile(f"[^{re.escape(''.join(symbols))} ]")
        self._has_spaces = " " in symbols

    def nearly_fits(self, line: str) -> bool:
        """Return whether a line is like the rows, apart from a few stray symbols."""
        line = line.rstrip()
        stripped = line.lstrip()
        stray_count = len(self._stray_symbol.findall(stripped))
        if not (stray_count and self._widths) or self._looks_like_comment(stripped):
            return False
        if self._is_rectangle and len(line) > max(self._widths) + stray_count:
            return False
        if stray_count == 1 and self._widths == {len(line)}:
            return True
        # The `#` that starts a line is no evidence, since a comment has it too.
        cell_count = sum(symbol in self._cell_symbols for symbol in stripped.removeprefix("#"))
        return cell_count >= 2 * stray_count - 1

    def _looks_like_comment(self, line: str) -> bool:
        has_word = re.search(_SHORTEST_WORD * self._stray_symbol.pattern, line)
        is_spaced_apart = line.lstrip("#").startswith(" ") and not self._has_spaces
        # `# @ #` has a cell on each side of its spaces, and may be the only row that has any.
        is_enclosed = line.endswith("#") and self._widths == {len(line)}
        return bool(has_word or _TAG.fullmatch(line) or (is_spaced_apart and not is_enclosed))
