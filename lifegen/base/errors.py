"""Defines lifegen's exceptions, and the helpers that word their messages.

An `InputError` is a mistake in what the user gave. It lists `Problem`s, each of which may point at
a `Place` in a file. A `RenderError` is a failure to do the work.
"""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace

# In characters:
_EXCERPT_WIDTH = 100
_LONGEST_QUOTATION = 60
_LONGEST_WORD_TO_MATCH = 80

_LEAST_SIMILARITY = 0.7  # from 0 to 1, for a word to be suggested
_MOST_BITS_TO_QUOTE = 256  # Python is slow to print a huge integer, or refuses to.


class LifegenError(Exception):
    """Reports anything that a user can get wrong, or that stops a render.

    >>> import lifegen
    >>> try:
    ...     lifegen.pattern("glidder")
    ... except lifegen.LifegenError as error:
    ...     print(error)
    no pattern is called 'glidder'; did you mean 'glider'?
    """


class RenderError(LifegenError):
    """Reports that the input was valid, but the work could not be done or a check failed."""


@dataclass(frozen=True, order=True)
class Place:
    """Holds a position in a text. Lines and columns count from 1, and 0 means unknown."""

    file: str = ""
    line: int = 0
    column: int = 0
    excerpt: str = ""  # the text of that line

    def __str__(self) -> str:
        if not self.file:
            return f"line {self.line}" if self.line else ""
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def format_excerpt(self) -> str:
        """Return the line's text with a caret under the column, or nothing if either is unknown."""
        if not (self.excerpt.strip() and self.column):
            return ""
        is_long = len(self.excerpt) > _EXCERPT_WIDTH
        skipped = max(0, self.column - _EXCERPT_WIDTH // 2 - 1) if is_long else 0
        shown = make_printable(self.excerpt[skipped : skipped + _EXCERPT_WIDTH])
        if skipped:
            shown = f"…{shown[1:]}"
        return f"\n    {shown}\n    {'^':>{self.column - skipped}}"


@dataclass(frozen=True)
class Problem:
    """Describes one mistake in the input, and where it is."""

    message: str
    place: Place = Place()

    def __str__(self) -> str:
        where = f"{self.place}: " if str(self.place) else ""
        return f"{where}{self.message}{self.place.format_excerpt()}"


class InputError(LifegenError, ValueError):
    """Reports one or more problems in the user's input, all together."""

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
        problems = [_fill_in_place(problem, file, line) for problem in error.problems]
        raise InputError(*problems) from None


def errors_at(place: Place) -> AbstractContextManager[None]:
    """Do as `error_location` does, with the file and the line of a place."""
    return error_location(place.file, place.line)


def _fill_in_place(problem: Problem, file: str, line: int) -> Problem:
    place = problem.place
    if file and place.file not in ("", file):  # This line is in another file than the problem is.
        return problem
    return replace(problem, place=replace(place, file=place.file or file, line=place.line or line))


def describe_system_error(error: Exception) -> str | None:
    """Return a plain message for a lack of memory or a failed system call, or else None."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return None


def find_close_match(
    word: str, known: Iterable[str], least_similarity: float = _LEAST_SIMILARITY
) -> str | None:
    """Return the known word that `word` is probably a misspelling of, if there is one."""
    typed = word[:_LONGEST_WORD_TO_MATCH].lower()
    by_lower_case = {each.lower(): each for each in known}
    matches = difflib.get_close_matches(typed, by_lower_case, n=1, cutoff=least_similarity)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """Return the end of a message about an unknown word: a suggestion, or else `otherwise`."""
    match = find_close_match(word, known)
    if match:
        return f"; did you mean '{match}'?"
    return f"; {otherwise}" if otherwise else ""


def quote_value(value: object) -> str:
    """Return a value's `repr`, shortened if need be to fit in a message."""
    if isinstance(value, int) and value.bit_length() > _MOST_BITS_TO_QUOTE:
        return "a number that long"
    text = repr(value)
    if len(text) <= _LONGEST_QUOTATION:
        return text
    closing_mark = text[-1]  # a quotation mark or a bracket
    return f"{text[: _LONGEST_QUOTATION - 4]}…{closing_mark}"


def make_printable(text: str) -> str:
    """Return text with a space for each unprintable character, as those could upset a terminal."""
    return "".join(char if char.isprintable() else " " for char in text)
