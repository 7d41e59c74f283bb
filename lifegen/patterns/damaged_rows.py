"""Tells a comment from a row with a stray symbol, in a grid whose live symbol is `#`.

Both start with `#`, and both hold something that is not a cell. Taking such a row for a comment
would lose its cells in silence, so `grid.py` keeps it as a row, and then refuses the stray symbol.
"""

import re
from collections.abc import Iterable

_TAG = re.compile(r"#[A-Z]")  # an empty comment in the style of RLE, such as `#C`


class RowShape:
    """Describes the sound rows of a grid: their symbols, their separators and their widths."""

    def __init__(self, rows: Iterable[str], separators: str) -> None:
        rows = [row.rstrip() for row in rows if row.strip()]
        used = {"#"}.union(*rows)
        self._widths = {len(row) for row in rows}
        self._is_rectangle = len(rows) > 1 and len(self._widths) == 1
        self._cells = used - set(separators)
        if self._cells == {"#"}:  # With no dead symbol, a space is a dead cell.
            self._cells = used
        self._stray = re.compile(f"[^{re.escape(''.join(used))} ]")
        self._has_spaces = " " in used

    def nearly_fits(self, line: str) -> bool:
        """Return whether a line is like the rows, apart from a few stray symbols."""
        line = line.rstrip()
        typed = line.lstrip()
        strays = len(self._stray.findall(typed))
        if not (strays and self._widths) or self._looks_like_comment(typed):
            return False
        if self._is_rectangle and len(line) > max(self._widths) + strays:
            return False
        if strays == 1 and self._widths == {len(line)}:
            return True
        # The `#` that starts a line is no evidence, since a comment has it too.
        cells = sum(symbol in self._cells for symbol in typed.removeprefix("#"))
        return cells >= 2 * strays - 1

    def _looks_like_comment(self, typed: str) -> bool:
        has_word = re.search(3 * self._stray.pattern, typed)
        is_spaced_apart = typed.lstrip("#").startswith(" ") and not self._has_spaces
        # `# @ #` has a cell on each side of its spaces, and may be the only row that has any.
        is_enclosed = typed.endswith("#") and self._widths == {len(typed)}
        return bool(has_word or _TAG.fullmatch(typed) or (is_spaced_apart and not is_enclosed))
