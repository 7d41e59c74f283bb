"""Stops `lifegen gallery` at once if a source that was named on the command line does not exist.

A gallery removes the files of items that have no source any more, so a mistyped folder name could
otherwise empty it.
"""

from collections.abc import Sequence

from lifegen.base.errors import InputError, did_you_mean, quote_value
from lifegen.base.files import expand_path, is_file
from lifegen.batch.sources import Request, Source
from lifegen.config.assets.patterns import form_of
from lifegen.patterns import catalogue


def refuse_missing(requests: Sequence[Request], sources: Sequence[Source]) -> None:
    """Raise an InputError if a source that was named is not a file, a folder or a pattern."""
    named = {
        request.label
        for request in requests
        if request.was_named and isinstance(request.source, str)
    }
    problems = [
        _explain_missing(source)
        for source in sources
        if source.label in named and not (source.config or _exists(source.label))
    ]
    if problems:
        raise InputError(*problems)


def _exists(label: str) -> bool:
    return is_file(expand_path(label)) or bool(catalogue.find(label))


def _explain_missing(source: Source) -> str:
    """Return the message for a missing source, with a suggestion if a similar name exists."""
    label = source.label
    form = form_of(label)
    if form == "text":
        shown = quote_value(label)
        return f"{shown} is not a file or folder, nor the text of a pattern: {source.error}"
    path = expand_path(label)
    siblings = [sibling.name for sibling in path.parent.glob("*")]
    hint = did_you_mean(path.name, siblings)
    if form == "file":
        return f"there is no file or folder {label!r}{hint}"
    hint = hint or catalogue.suggest_name(label)
    return f"there is no file, folder or catalogue pattern called {label!r}{hint}"
