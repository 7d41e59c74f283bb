"""`style.font`."""

import hashlib
import os
from dataclasses import dataclass, field
from typing import Annotated, Any
from weakref import WeakValueDictionary

from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.files import is_file
from lifegen.config.assets.patterns import whole_file
from lifegen.config.assets.system_fonts import FontName, find_font_fault
from lifegen.config.schema import values
from lifegen.config.yaml.tree import path_of, place_of

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")


@dataclass(frozen=True)
class FontFile:
    """A whole file, so that it can travel with a job."""

    digest: str
    data: bytes = field(repr=False, compare=False)


def names_file(value: Any) -> bool:
    return is_file(path_of(value)) or path_of(value).suffix.lower() in _SUFFIXES


def _font(value: Any, info: ValidationInfo) -> str | FontFile:
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise values.unexpected(value, "a font's family or file")
    if not names_file(value):
        if info.context:
            info.context.names.append(FontName(values.text(str(value)), place_of(value)))
        return values.text(str(value))
    path, data = whole_file(value, info, limits.FONT_BYTES)
    if fault := find_font_fault(data):
        raise InputError(f"{path} {fault}")
    digest = hashlib.sha256(data).hexdigest()
    return _FILES.setdefault(digest, FontFile(digest, data))


# Every scene and panel reads its style anew, and they must not each keep a copy.
_FILES: WeakValueDictionary[str, FontFile] = WeakValueDictionary()

Font = Annotated[str | FontFile, values.parsed_by(_font, str)]
