"""The MkDocs plug-in: a fenced `lifegen` block of YAML becomes its animation."""

import os
import re
from pathlib import Path
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import copy_file, get_relative_url, write_file

from lifegen.base.errors import LifegenError
from lifegen.config.trees import Snippet
from lifegen.plugins.embed import FOLDER, STYLESHEET, illustrate

# Any fence is matched, so that a lifegen block shown inside a longer fence is left alone.
_FENCE = re.compile(
    r"(?ms)^(?P<indent>[ \t]*)(?P<fence>(?P<mark>[`~])(?P=mark){2,}+)(?P<info>[^\n`]*)\n"
    r"(?P<body>.*?)^[ \t]*(?P=fence)(?P=mark)*[ \t]*$"
)
_STYLESHEET = f"{FOLDER}/lifegen.css"
_log = get_plugin_logger("lifegen")


class _Stash(Extension, Postprocessor):
    """Keeps markup from Markdown, which would parse an alt text inside a list or an admonition."""

    def __init__(self) -> None:
        super().__init__()
        self._kept: list[str] = []
        self._secret = f"lifegen{os.urandom(8).hex()}x"

    def keep(self, markup: str) -> str:
        """A word to stand in for it."""
        self._kept.append(markup)
        return f"{self._secret}{len(self._kept) - 1}x"

    def run(self, text: str) -> str:
        """Put the markup back, once Markdown has finished."""
        word = rf"(<p>)?{self._secret}(\d+)x(?(1)</p>)"
        return re.sub(word, lambda match: self._kept[int(match[2])], text)

    def extendMarkdown(self, md: Markdown) -> None:
        md.postprocessors.register(self, "lifegen", 0)


class _Options(Config):  # type: ignore[no-untyped-call]
    cache_dir = config_options.Type(str, default=".cache/lifegen")


class LifegenPlugin(BasePlugin[_Options]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        self._cache = Path(config.config_file_path or ".").parent / self.config.cache_dir
        self._files: set[Path] = set()
        self._inputs: set[Path] = set()
        self._stash = _Stash()
        config.markdown_extensions.append(self._stash)  # type: ignore[arg-type]
        config.extra_css.append(_STYLESHEET)
        return config

    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        # Front matter has been cut off the top, but still counts for line numbers.
        hidden = page.file.content_string.count("\n") - markdown.count("\n")

        def replace(fence: re.Match[str]) -> str:
            if fence["info"].strip(" \t{}.") != "lifegen":
                return fence[0]
            line = max(0, hidden) + markdown.count("\n", 0, fence.start("body")) + 1
            folder = Path(config.docs_dir, page.file.src_uri).parent
            markup = self._markup(Snippet(fence["body"], page.file.src_uri, folder, line), page)
            return f"\n{fence['indent']}{self._stash.keep(markup)}\n" if markup else fence[0]

        return _FENCE.sub(replace, markdown)

    def _markup(self, block: Snippet, page: Page) -> str | None:
        try:
            illustration = illustrate(block, self._cache)
        except LifegenError as error:
            _log.warning("%s", error)  # which fails a strict build
            return None
        for warning in illustration.warnings:
            _log.warning("%s:%d: %s", block.file, block.first_line, warning)
        self._files.update(illustration.files)
        self._inputs.update(illustration.inputs)
        return illustration.html(lambda path: get_relative_url(f"{FOLDER}/{path.name}", page.url))

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_file(STYLESHEET.encode(), str(Path(config.site_dir, _STYLESHEET)))
        for path in self._files:
            copy_file(str(path), str(Path(config.site_dir, FOLDER, path.name)))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        for path in self._inputs:  # They may lie outside the docs folder.
            server.watch(str(path))
