"""Rewords PyYAML's syntax errors for `parse.py`, with a hint where the mistake is a common one."""

import re
from dataclasses import replace

from lifegen.base.errors import Place, Problem

# What a line looks like, and how to mend it. The first that matches is used.
_HINTS = {
    r"^```": "remove the Markdown fence",
    r"^ *\t": "indent with spaces, not tabs",
    r"[\[,]\s*#[0-9a-fA-F]{3}": 'put colours in quotes, as in "#ff0000"',
    r"[“”‘’]": "use straight quotes",  # noqa: RUF001
    r":\s+[!*%@`&]": "put the value in quotes, or after a | on its own lines",
    r"^\s*[.*O]+\s*$": "put a | after the key and indent the picture under it",
    r"^[^{\[]*:\s+[^\s\"'{\[].*:\s": "put text that contains a colon in quotes",
    r"[{,]\s*\w+:\s+[^\s\"'{\[][^,{}]*:\s": "put text that contains a colon in quotes",
    r":\s+\{\w+\}\s*\S": "put text that starts with { in quotes",
    r'"[^"]*\\': "use / in paths, or single quotes",
    r"^\s*\w+:\S": "put a space after the colon",
}
_SEARCHED_COLUMNS = 300
_FORBIDDEN_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class SourceText:
    """Holds a YAML text, and converts positions in it to places in the file that it came from."""

    def __init__(self, text: str, file: str, first_line: int) -> None:
        self.text = text
        self.first_line = first_line  # of the text within its file, counting from 1
        self._file = file
        self._lines = text.split("\n")

    def place_at(self, line: int, column: int) -> Place:
        """Return the place of a position that counts from 0, as PyYAML's do."""
        excerpt = self._lines[line] if line < len(self._lines) else ""
        return Place(self._file, line + self.first_line, column + 1, excerpt)


def explain_syntax_error(error: Exception, source: SourceText) -> Problem:
    """Return the problem to report for an error that PyYAML raised."""
    marks = [getattr(error, name, None) for name in ("problem_mark", "context_mark")]
    places = [source.place_at(mark.line, mark.column) for mark in marks if mark]
    if not places:
        return Problem("YAML does not allow this control character", _find_bad_character(source))
    cause = f"not valid YAML: {getattr(error, 'problem', error)}"
    # A quote or bracket that is left open is noticed only on a later line.
    line_before = source.place_at(max(0, places[0].line - source.first_line - 1), 0)
    for place in [*places, line_before]:
        for symptom, hint in _HINTS.items():
            if found := re.search(symptom, place.excerpt[:_SEARCHED_COLUMNS]):
                column = place.column if place in places else found.end()
                return Problem(f"{cause}; {hint}", replace(place, column=column))
    if "expected <block end>" in cause or "did not find expected key" in cause:
        cause += "; check how far this line is indented"
    if len(places) > 1:
        cause += f" (in what starts on line {places[-1].line})"
    return Problem(cause, places[0])


def _find_bad_character(source: SourceText) -> Place:
    """Return the place of the first character that YAML forbids, or else the start of the text."""
    found = _FORBIDDEN_CHARACTER.search(source.text)
    offset = found.start() if found else 0
    lines_so_far = source.text[:offset].split("\n")
    return source.place_at(len(lines_so_far) - 1, len(lines_so_far[-1]))
