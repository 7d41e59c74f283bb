"""Reads `style.font`, which is either a font file or the name of an installed family."""

import hashlib
import os
from dataclasses import dataclass, field
from typing import Annotated, Any
from weakref import WeakValueDictionary

from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.files import is_file
from lifegen.config.assets.files import read_input_file
from lifegen.config.assets.system_fonts import FontName, find_font_fault
from lifegen.config.schema import values
from lifegen.config.tree import path_of, place_of

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")


@dataclass(frozen=True)
class FontFile:
    """Holds the contents of a font file, so that a worker on another machine needs no copy."""

    digest: str
    data: bytes = field(repr=False, compare=False)


# Font files by digest. Every scene and panel reads its style anew, and they must share one copy.
_LOADED_FILES: WeakValueDictionary[str, FontFile] = WeakValueDictionary()


def is_font_path(value: Any) -> bool:
    """Return whether a `font` value is meant as a file, as opposed to a family's name."""
    path = path_of(value)
    return is_file(path) or path.suffix.lower() in _SUFFIXES


def _read_font(value: Any, info: ValidationInfo) -> str | FontFile:
    """Return a font file's contents, or a family's name, which is recorded to be checked later."""
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise values.wrong_value_error(value, "a font's family or file")
    if not is_font_path(value):
        family = values.parse_text(str(value))
        if info.context:
            info.context.unchecked_names.append(FontName(family, place_of(value)))
        return family
    path, data = read_input_file(value, info, limits.FONT_BYTES)
    if fault := find_font_fault(data):
        raise InputError(f"{path} {fault}")
    digest = hashlib.sha256(data).hexdigest()
    return _LOADED_FILES.setdefault(digest, FontFile(digest, data))


Font = Annotated[str | FontFile, values.parsed_by(_read_font, str)]
