"""From a source of any kind to one unchecked tree, with its `extends` and its theme laid under."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, error_location
from lifegen.base.files import decode, normalise_text, read_text
from lifegen.config.assets.patterns import FileContents, form_of, input_file
from lifegen.config.loaded import origin_of
from lifegen.config.schema import values
from lifegen.config.schema.model import Config
from lifegen.config.schema.section import ValidationContext
from lifegen.config.themes import keys_in_files, themed
from lifegen.config.yaml import text as yaml_text
from lifegen.config.yaml.tree import (
    LocatedDict,
    from_python,
    input_error_at,
    merge_trees,
    nest_value,
)
from lifegen.patterns import catalogue, picture
from lifegen.patterns.files import is_pattern

CONFIG_SUFFIXES = (".yaml", ".yml")

_NAMES_COLONY = re.compile(
    r"""(?im)(?:^|[{,])[ \t]*+["']?(?:colony|extends|scenes|panels)["']?[ \t]*+:"""
)
_KEY = re.compile(r"(?m)^[a-z_]++:")


@dataclass(frozen=True)
class Snippet:
    """YAML that stands inside another document."""

    text: str
    file: str
    folder: Path
    first_line: int


def stem_of(path: Path) -> str:
    """A file's name without its suffix, and without `.gz` after that."""
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem


@dataclass
class TreeReader:
    """Collects the mistakes that it can read past, and the files that it reads."""

    findings: ValidationContext = field(default_factory=ValidationContext)
    problems: list[Problem] = field(default_factory=list)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems += error.problems

    def open(self, source: Any) -> tuple[LocatedDict, str, str, bool]:
        """A source's tree, its name in messages, its outputs' stem, and whether it is YAML."""
        if isinstance(source, Config):
            origin = origin_of(source)
            self.findings.inputs += origin.inputs
            return origin.tree, origin.source, origin.stem, origin.is_file
        if isinstance(source, Mapping):
            return self.extended(from_python(source)), "", "colony", False
        if isinstance(source, FileContents):
            return self._piped(source), source.name, "colony", False
        if not isinstance(source, str | os.PathLike):
            return nest_value(["colony"], source), "", "colony", False
        text = source if isinstance(source, str) else str(os.fspath(source))
        if (path := Path(text)).suffix.lower() in CONFIG_SUFFIXES:
            path = input_file(text)
            return self.extended(self._read(path), (path,)), str(path), path.stem, True
        form = form_of(text)
        classic = catalogue.find(text) if form == "name" else None
        tree = nest_value(["colony"], text)
        if classic:
            tree.put("tags", [classic.family])
        stem = classic.key if classic else stem_of(path) if form == "file" else "colony"
        return tree, str(text) if classic or form == "file" else "", stem, False

    def _piped(self, contents: FileContents) -> LocatedDict:
        """With no suffix to go by, a config is known by its keys."""
        if picture.recognises(contents.data):
            return nest_value(["colony"], contents)
        with error_location(contents.name):
            text = decode(contents.data, limits.PATTERN_BYTES)
        if _NAMES_COLONY.search(text) or (_KEY.search(text) and not is_pattern(text)):
            return self.extended(self._parsed(text, contents.name, Path(), "colony: glider"))
        return nest_value(["colony"], text.strip() if catalogue.find(text) else contents)

    def _read(self, path: Path, example: str = "colony: glider") -> LocatedDict:
        self.findings.inputs.append(path)
        return self._parsed(read_text(path, limits.CONFIG_BYTES), str(path), path.parent, example)

    def _parsed(self, text: str, file: str, folder: Path, example: str) -> LocatedDict:
        tree, problems = yaml_text.parse(text, file, folder)
        self.problems += problems
        return yaml_text.expect_mapping(tree, file, example)

    def extended(self, tree: LocatedDict, chain: tuple[Path, ...] = ()) -> LocatedDict:
        """A tree laid over the file that it extends. `chain` holds the files that led here."""
        if (name := tree.get("extends")) is None:
            return tree
        if not isinstance(name, str | os.PathLike):
            raise values.unexpected(name, "the path of one config after `extends`")
        path = input_file(name)
        if any(path.samefile(earlier) for earlier in chain):
            cycle = " → ".join(link.name for link in (*chain, path))
            raise input_error_at(name, f"extends: these files form a cycle: {cycle}")
        if len(chain) > limits.CONFIG_DEPTH:
            raise input_error_at(
                name, f"extends: a chain is limited to {limits.CONFIG_DEPTH} files"
            )
        whole = merge_trees(
            self.extended(self._read(path), (*chain, path)), tree.without("extends")
        )
        whole.place = tree.place
        return whole

    def with_theme(self, tree: LocatedDict) -> LocatedDict:
        style = tree.get("style") or LocatedDict()
        whole = tree.without()
        if isinstance(style, LocatedDict):
            with self.collecting():
                whole["style"] = themed(style, self._read_theme)
        return whole

    def keys_in_theme_files(self, theme: Any) -> set[str]:
        return keys_in_files(theme, self._read_theme)

    def _read_theme(self, path: Path) -> LocatedDict:
        return self._read(path, "color: teal")


def tree_in(snippet: Snippet) -> LocatedDict:
    text = normalise_text(snippet.text)
    file = snippet.file
    tree, problems = yaml_text.parse(text, file, snippet.folder, snippet.first_line)
    if problems:
        raise InputError(*problems)
    if tree is None:
        return LocatedDict(Place(file, snippet.first_line))
    return yaml_text.expect_mapping(tree, file, "colony: glider")
