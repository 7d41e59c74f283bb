"""Reads the `boards` key: the path of a file, an array, or an iterable of arrays."""

import os
from typing import Annotated, Any

import numpy as np
from pydantic import ValidationInfo

from lifegen.boards.files import BoardFile
from lifegen.boards.model import BoardArray, Boards, check_run
from lifegen.boards.streams import BoardStream
from lifegen.config.assets.files import record_input_file
from lifegen.config.schema import values
from lifegen.config.schema.section import ValidationContext


def _read_boards(value: Any, info: ValidationInfo) -> Boards:
    """Open the boards once, however many scenes and panels validate the same value."""
    context = info.context
    assert isinstance(context, ValidationContext)
    if isinstance(value, Boards):
        return value
    if isinstance(value, str | os.PathLike):
        path = record_input_file(value, info)
        if path not in context.board_files:
            context.board_files[path] = BoardFile.open(path)
        return context.board_files[path]
    if id(value) not in context.boards_in_memory:
        # The value is kept too, so that no other object can come to have its id.
        context.boards_in_memory[id(value)] = value, _open_in_memory(value)
    return context.boards_in_memory[id(value)][1]


def _open_in_memory(value: Any) -> Boards:
    if callable(value):
        raise values.wrong_value_error(value, "boards", "; call the function to get them")
    if not values.is_list(value):
        raise values.wrong_value_error(value, "a .npy or .npz file, or in Python, 2-D arrays")
    if not isinstance(value, np.ndarray):
        return BoardStream(value)
    check_run(value.shape, value.dtype)
    return BoardArray(value)


BoardsKey = Annotated[Boards | None, values.parsed_by(_read_boards, str)]
