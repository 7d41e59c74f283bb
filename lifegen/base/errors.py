"""What can go wrong, and how it is worded."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

_EXCERPT_WIDTH = 100


class LifegenError(Exception):
    """Anything that a user can get wrong, or that stops a render."""


class RenderError(LifegenError):
    """The input was sound, but the work could not be done or a check failed."""


@dataclass(frozen=True, order=True)
class Place:
    """A position in a text. Lines and columns count from 1; 0 means unknown."""

    file: str = ""
    line: int = 0
    column: int = 0
    excerpt: str = ""

    def __str__(self) -> str:
        if not self.file:
            return f"line {self.line}" if self.line else ""
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def pointer(self) -> str:
        """The source line with a caret under the column, or nothing."""
        if not (self.excerpt.strip() and self.column):
            return ""
        skipped = max(0, self.column - _EXCERPT_WIDTH // 2 - 1)
        shown = printable(self.excerpt[skipped : skipped + _EXCERPT_WIDTH])
        return f"\n    {shown}\n    {'^':>{self.column - skipped}}"


@dataclass(frozen=True)
class Problem:
    """One mistake in the input."""

    message: str
    place: Place = Place()

    def __str__(self) -> str:
        where = f"{self.place}: " if str(self.place) else ""
        return f"{where}{self.message}{self.place.pointer()}"


class InputError(LifegenError, ValueError):
    """Bad input: one or more problems, reported together."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@contextmanager
def error_location(file: str = "", line: int = 0) -> Iterator[None]:
    """Give a file and a line to the problems raised inside that lack them."""
    try:
        yield
    except InputError as error:
        raise InputError(*(_blame(problem, file, line) for problem in error.problems)) from None


def _blame(problem: Problem, file: str, line: int) -> Problem:
    place = problem.place
    return replace(problem, place=replace(place, file=place.file or file, line=place.line or line))


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is probably a slip for."""
    matches = difflib.get_close_matches(word[:80].lower(), list(known), n=1, cutoff=0.7)
    return matches[0] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """The tail of a message about an unknown word."""
    match = nearest(word, known)
    if match:
        return f"; did you mean '{match}'?"
    return f"; {otherwise}" if otherwise else ""


def quoted(value: object) -> str:
    """A bad value, short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 256:
        return "a number that long"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:56]}…{text[-1]}"


def printable(text: str) -> str:
    """Text without the control characters that would upset a terminal."""
    return "".join(char if char.isprintable() else " " for char in text)
