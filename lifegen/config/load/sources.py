"""Defines `TreeReader`, which turns a source of any kind into a tree of unchecked settings.

A source is whatever a user asks to render: a config file, a pattern file, a pattern's name or text,
a file of boards, a mapping, a colony, standard input or a loaded config. A source that is only a
pattern becomes the tree `{colony: source}`. The reader also merges in the files that `extends` and
`style.theme` name.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, error_location
from lifegen.base.files import decode_text, normalise_text, read_text
from lifegen.boards.files import SUFFIXES as BOARD_SUFFIXES
from lifegen.config import themes
from lifegen.config.assets.files import find_input_file
from lifegen.config.assets.patterns import FileContents, form_of
from lifegen.config.load.sweeps import merge_settings
from lifegen.config.model import Config
from lifegen.config.schema import values
from lifegen.config.schema.section import ValidationContext
from lifegen.config.tree import LocatedDict, as_tree, input_error_at, nest_value
from lifegen.config.yaml_text import expect_mapping, parse_yaml
from lifegen.patterns import catalogue, picture
from lifegen.patterns.files import is_pattern

CONFIG_SUFFIXES = (".yaml", ".yml")

_DEFAULT_STEM = "colony"
# The lines that a message offers as examples, when a file is not a mapping.
_CONFIG_EXAMPLE = "colony: glider"
_THEME_EXAMPLE = "color: teal"
# Every config has one of these keys.
_REQUIRED_KEY = re.compile(
    r"""(?im)(?:^|[{,])[ \t]*+["']?(?:colony|boards|extends|scenes|panels)["']?[ \t]*+:"""
)
_ANY_KEY = re.compile(r"(?m)^[a-z_]++:")


@dataclass(frozen=True)
class Snippet:
    """Holds YAML that is inside another document, such as a code block in Markdown."""

    text: str
    file: str  # the document, for messages
    folder: Path  # which the snippet's paths are relative to
    first_line: int  # of the snippet within the document, counting from 1


class OpenedSource(NamedTuple):
    """Holds a source's unchecked settings, and what to call it."""

    tree: LocatedDict
    label: str = ""  # its name in messages
    stem: str = _DEFAULT_STEM  # what its outputs are called by default
    is_file: bool = False  # whether it is a YAML file
    fields: dict[str, str] | None = None  # if it is one variant of a sweep


def stem_of(path: Path) -> str:
    """Return a file's name without its suffix, and without any `.gz` after that."""
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem


@dataclass
class TreeReader:
    """Reads the trees of one config, and keeps what is found during the whole load.

    `problems` holds the mistakes that loading could continue past. `context` records the files
    that were read.
    """

    context: ValidationContext = field(default_factory=ValidationContext)
    problems: list[Problem] = field(default_factory=list)

    @contextmanager
    def collect_problems(self) -> Iterator[None]:
        """Catch an InputError from the `with` block, and add its problems to `problems`."""
        try:
            yield
        except InputError as error:
            self.problems += error.problems

    def open(self, source: Any) -> OpenedSource:
        """Read a source of any kind, with its `extends` applied."""
        if isinstance(source, OpenedSource):
            return source
        if isinstance(source, Config):
            origin = source.origin
            self.context.inputs += origin.inputs
            self.context.boards_in_memory |= origin.context.boards_in_memory
            if origin.is_sweep:  # Its variants need not each survey the same boards again.
                self.context.board_files |= origin.context.board_files
            tree = origin.as_typed or origin.tree
            return OpenedSource(tree, origin.source, origin.stem, origin.is_file, origin.fields)
        if isinstance(source, Mapping):
            return OpenedSource(self.apply_extends(as_tree(source)))
        if isinstance(source, FileContents):
            return OpenedSource(self._read_piped(source), label=source.name)
        if not isinstance(source, str | os.PathLike):
            return OpenedSource(as_tree({"colony": source}))
        text = source if isinstance(source, str) else str(os.fspath(source))
        suffix = Path(text).suffix.lower()
        if suffix in BOARD_SUFFIXES:
            return OpenedSource(nest_value(["boards"], text), label=str(text), stem=Path(text).stem)
        if suffix not in CONFIG_SUFFIXES:
            return _open_pattern(text)
        path = find_input_file(text)
        tree = self.apply_extends(self._read_file(path, _CONFIG_EXAMPLE), chain=(path,))
        return OpenedSource(tree, label=str(path), stem=path.stem, is_file=True)

    def apply_extends(self, tree: LocatedDict, chain: tuple[Path, ...] = ()) -> LocatedDict:
        """Return a tree merged over the file that its `extends` names, if it names one.

        `chain` holds the files that led here, so that a cycle can be refused.
        """
        name = tree.get("extends")
        if name is None:
            return tree
        if not isinstance(name, str | os.PathLike):
            raise values.wrong_value_error(name, "the path of one config after `extends`")
        path = find_input_file(name)
        if any(path.samefile(earlier) for earlier in chain):
            cycle = " → ".join(link.name for link in (*chain, path))
            raise input_error_at(name, f"extends: these files form a cycle: {cycle}")
        if len(chain) > limits.CONFIG_DEPTH:
            message = f"extends: a chain is limited to {limits.CONFIG_DEPTH} files"
            raise input_error_at(name, message)
        base = self.apply_extends(self._read_file(path, _CONFIG_EXAMPLE), (*chain, path))
        merged = merge_settings(base, tree.without("extends"))
        merged.place = tree.place
        return merged

    def apply_theme(self, tree: LocatedDict) -> LocatedDict:
        """Return a copy of a tree in which `style` is merged over its theme."""
        style = tree.get("style") or LocatedDict()
        themed_tree = tree.clone()
        if isinstance(style, LocatedDict):  # Validation reports anything else.
            with self.collect_problems():
                themed_tree["style"] = themes.merge_over_theme(style, self._read_theme)
        return themed_tree

    def find_theme_file_keys(self, theme: Any) -> set[str]:
        """Return the style keys that a user's theme file gives. A built-in theme gives none."""
        return themes.find_keys_in_files(theme, self._read_theme)

    def _read_piped(self, contents: FileContents) -> LocatedDict:
        """Read standard input. With no suffix to go by, a config is known by its keys."""
        if picture.recognises(contents.data):
            return nest_value(["colony"], contents)
        with error_location(contents.name):
            text = decode_text(contents.data, limits.PATTERN_BYTES)
        if _looks_like_config(text):
            return self.apply_extends(self._parse(text, contents.name, Path(), _CONFIG_EXAMPLE))
        colony = text.strip() if catalogue.find(text) else contents
        return nest_value(["colony"], colony)

    def _read_theme(self, path: Path) -> LocatedDict:
        return self._read_file(path, _THEME_EXAMPLE)

    def _read_file(self, path: Path, example: str) -> LocatedDict:
        self.context.inputs.append(path)
        return self._parse(read_text(path, limits.CONFIG_BYTES), str(path), path.parent, example)

    def _parse(self, text: str, file: str, folder: Path, example: str) -> LocatedDict:
        tree, problems = parse_yaml(text, file, folder)
        self.problems += problems
        return expect_mapping(tree, file, example)


def _open_pattern(text: str) -> OpenedSource:
    """Return a config that shows only this pattern file, catalogue name or pattern text."""
    form = form_of(text)
    tree = nest_value(["colony"], text)
    if form == "file":
        find_input_file(text)  # A later check would blame `colony`, which the user never wrote.
        return OpenedSource(tree, label=str(text), stem=stem_of(Path(text)))
    entry = catalogue.find(text) if form == "name" else None
    if not entry:
        return OpenedSource(tree)
    tree.put("tags", [entry.family])
    return OpenedSource(tree, label=str(text), stem=entry.key)


def _looks_like_config(text: str) -> bool:
    if _REQUIRED_KEY.search(text):
        return True
    return bool(_ANY_KEY.search(text)) and not is_pattern(text)


def parse_snippet(snippet: Snippet) -> LocatedDict:
    """Parse a snippet into a tree, which is empty if the snippet is."""
    text = normalise_text(snippet.text)
    tree, problems = parse_yaml(text, snippet.file, snippet.folder, snippet.first_line)
    if problems:
        raise InputError(*problems)
    if tree is None:
        return LocatedDict(Place(snippet.file, snippet.first_line))
    return expect_mapping(tree, snippet.file, _CONFIG_EXAMPLE)
