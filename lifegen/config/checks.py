"""Checks the claims under a loaded config's `expect`, and lists notes and warnings about it.

A note or a warning is about something that is valid, but may not do what the user meant.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from lifegen.analysis.identity import describe_identity, identify
from lifegen.analysis.measures import measure_colony
from lifegen.base.errors import InputError, Place, Problem, RenderError, find_close_match
from lifegen.config.assets.formulas import FORMULA
from lifegen.config.fields import CAPTION_FIELDS, fill_fields, list_fields
from lifegen.config.model import Config
from lifegen.config.schema.settings import Expect
from lifegen.life.colony import Colony, PatternMetadata

_IDENTITY_CLAIMS = ("kind", "period", "displacement", "settles_at")
_LEAST_PICTURE_SIDE = 32  # pixels
_WORD_IN_BRACES = re.compile(r"\{ *([A-Za-z_]{2,40}) *(?::[^{}]{0,20})?\}")
_OTHER_WORDS_FOR_FIELD = {
    **dict.fromkeys(["gen", "gens", "step", "frame", "time", "tick"], "generation"),
    **dict.fromkeys(["pop", "cells", "count", "alive"], "population"),
}


def list_notes(config: Config) -> list[str]:
    """Return notes on whatever in the config looks as if it has an effect, but has none."""
    notes = []
    if any(metadata.has_script for metadata in _list_metadata(config)):
        notes.append(f"{config.name} has a LifeViewer script, which lifegen does not run")
    texts: list[str | None] = []
    for style in config.spec.styles:
        texts += [title.text for title in style.titles]
        texts += [label.text for label in style.labels]
    names = [series.name for panel in config.spec.panels for series in panel.series]
    for field in dict.fromkeys([*CAPTION_FIELDS, *config.origin.fields, *names]):
        if field in list_fields("\n".join(filter(None, texts))):
            notes.append(
                f"{{{field}}} stays as typed in a title or label; only a caption fills it in"
            )
    return notes


def list_warnings(config: Config) -> list[str]:
    """Return warnings about patterns that may not have been read as the user meant."""
    warnings = [
        f"{config.name}: {metadata.warning}"
        for metadata in _list_metadata(config)
        if metadata.warning
    ]
    for boards in config.spec.boards:
        rows, columns = boards.survey.shape
        if columns in (3, 4) and rows >= _LEAST_PICTURE_SIDE:
            warnings.append(
                f"each board has {rows:,} rows of only {columns} cells; "
                "if the array is one RGB picture, it is not a run of boards"
            )
    for panel in config.spec.panels:
        fields = [*CAPTION_FIELDS, *(series.name for series in panel.series)]
        for caption in panel.style.captions:
            warnings += _warn_of_unknown_fields(caption.text, fields, panel.style.math)
    return list(dict.fromkeys(warnings))  # Several panels may show one pattern.


def _warn_of_unknown_fields(caption: str, fields: list[str], has_math: bool) -> Iterator[str]:
    """Yield a warning for each word in braces that looks like a field, and is not filled in."""
    text = FORMULA.sub("", caption) if has_math else caption
    text = fill_fields(text, dict.fromkeys(fields, ""))
    for match in _WORD_IN_BRACES.finditer(text):
        word = match[1].lower()
        meant = {field.lower(): field for field in fields}.get(word)
        meant = meant or _OTHER_WORDS_FOR_FIELD.get(word) or find_close_match(word, fields)
        if meant == match[1]:
            hint = "a number can have one of Python's formats, as in {generation:04}"
        elif meant:
            hint = f"did you mean {{{meant}}}?"
        else:
            hint = "the fields are " + ", ".join(f"{{{name}}}" for name in fields)
        yield f"{match[0]} in a caption is drawn as typed; {hint}"


def _list_metadata(config: Config) -> list[PatternMetadata]:
    return [panel.builder.metadata for panel in config.spec.panels if panel.builder]


def check_claims(config: Config) -> None:
    """Fail, with the true values, if anything under the top level's `expect` is false."""
    place_of = config.spec.place_of
    if config.boards:
        refuse_claims_about_boards(config.expect, place_of)
    check_expected(config.expect, config.spec.builder.colony, place_of)


def refuse_claims_about_boards(expect: Expect, place_of: Callable[..., Place]) -> None:
    if any(claim is not None for _, claim in expect):
        cause = "expect: lifegen does not run boards, so it can check no claim about them"
        raise InputError(Problem(cause, place_of("expect")))


def check_expected(expect: Expect, colony: Colony, place_of: Callable[..., Place]) -> None:
    """Raise a RenderError that gives the true values, if any claim about a colony is false.

    `place_of` takes the path of a key, and returns where that key was typed.
    """
    claims = {key: claim for key, claim in expect if claim is not None}
    truths: dict[str, Any] = {"population": colony.population}
    aside = ""
    if claims.keys() - truths.keys():  # Every other claim needs the colony to be run.
        identity = identify(colony)
        truths |= {key: getattr(identity, key) for key in _IDENTITY_CLAIMS}
        if claims.keys() - truths.keys():
            truths |= measure_colony(colony)
        aside = f" (this is {describe_identity(identity)})"
    problems = []
    for key, claim in claims.items():
        if claim != truths[key]:
            claimed = _format_value(claim)
            actual = _format_value(truths[key])
            message = f"expect.{key} is {claimed}, but the true value is {actual}{aside}"
            problems.append(Problem(message, place_of("expect", key)))
    if problems:
        raise RenderError("\n".join(map(str, problems)))


def _format_value(value: Any) -> str:
    """Return a value as it would be typed in a config."""
    if value is None:
        return "none"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {count}" for name, count in value.items()) + "}"
    return str(list(value)) if isinstance(value, tuple) else str(value)
