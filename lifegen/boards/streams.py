"""Defines `BoardStream`, which takes boards from a list, a generator or any other iterable.

It takes none until `config/load/streams.py` has worked out how many the config needs, because a
generator may never end.
"""

import sys
from collections.abc import Iterable, Sized
from itertools import chain, islice

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, errors_at
from lifegen.base.progress import stop_if_cancelled
from lifegen.base.units import format_bytes
from lifegen.boards.checks import make_empty_error, parse_board
from lifegen.boards.model import Board, Boards, Survey, narrow_states
from lifegen.boards.spool import Spool


class BoardStream(Boards):
    """Reads an iterable once, and copies each board, which its maker may then go on to change."""

    def __init__(self, boards: Iterable[object]) -> None:
        self.survey = Survey()  # of the boards that have been taken so far
        self._may_be_endless = not isinstance(boards, Sized)
        self._remaining = chain(boards)  # Unlike `iter`, this runs none of the user's code yet.
        self._spool = Spool()

    def take(self, length: int | None, place: Place) -> None:
        """Go on until the stream holds this many boards, or with None, all of them.

        A list is always taken whole. `place` is for messages. An exception from the user's own
        code passes through unchanged.
        """
        more = None
        if length and self._may_be_endless:
            more = max(0, min(length - self.survey.length, sys.maxsize))
        for given in islice(self._remaining, more):
            stop_if_cancelled()
            with errors_at(place):
                self._append(given)
                if self._may_be_endless and not length:
                    self._refuse_if_endless()
        if not self.survey.length:
            with errors_at(place):
                hint = "; an iterator that has been read once is empty"
                raise make_empty_error(hint if self._may_be_endless else "")

    def _append(self, given: object) -> None:
        board = narrow_states(parse_board(given, self.survey.length))
        survey = self.survey.including(board)
        self._spool.append(board)
        self.survey = survey

    def _refuse_if_endless(self) -> None:
        if self.survey.length > limits.ENDLESS_BOARDS or self._spool.size > limits.BOARD_BYTES:
            raise InputError(
                f"the boards have not ended by board {self.survey.length - 1:,}; give "
                "`generations` or `duration`. Without either, the limit is "
                f"{limits.ENDLESS_BOARDS:,} boards or {format_bytes(limits.BOARD_BYTES)}"
            )

    def read(self, number: int) -> Board:
        return self._spool.read(number)
