"""The MkDocs plug-in: a fenced `lifegen` block of YAML becomes its animation."""

import re
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import copy_file, get_relative_url, write_file

from lifegen.base.errors import LifegenError
from lifegen.config.load.sources import Snippet
from lifegen.plugins.embed import FOLDER, STYLESHEET, Placing, illustrate
from lifegen.plugins.fences import Fence, Fences

_ADDRESS = re.compile(rf'(?<==")(?:\.\./)*({FOLDER}/[^"/]+")')
_INCLUSION = re.compile(r"(?m)^\s*-+8<-+(\s|$)")
_STYLESHEET = f"{FOLDER}/lifegen.css"
_log = get_plugin_logger("lifegen")


class _Options(Config):  # type: ignore[no-untyped-call]
    cache_dir = config_options.Type(str, default=".cache/lifegen")


class LifegenPlugin(BasePlugin[_Options]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        self._cache = Path(config.config_file_path or ".").parent / self.config.cache_dir
        self._docs = Path(config.docs_dir)
        self._files: set[Path] = set()
        self._inputs: set[Path] = set()
        self._page: Page | None = None  # while it is being rendered
        self._included: dict[str, str | None] = {}
        self._fences = Fences(self._for_included)
        config.markdown_extensions.append(self._fences)  # type: ignore[arg-type]
        config.extra_css.append(_STYLESHEET)
        return config

    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        """A page's own blocks are rendered here, where their lines are still known."""
        self._page = page
        self._failed: set[tuple[str, ...]] = set()
        # Front matter has been cut off the top, but still counts for line numbers.
        hidden = max(0, page.file.content_string.count("\n") - markdown.count("\n"))

        def render(fence: Fence) -> str | None:
            if _INCLUSION.search(fence.body):
                return None
            return self._markup(fence._replace(line=hidden + fence.line), page.file.src_uri, page)

        return self._fences.replaced(markdown, render)

    def _for_included(self, fence: Fence) -> str | None:
        """A block that a snippet brought in. A blog's excerpt has those of its post again."""
        if self._page and tuple(fence.body.split()) not in self._failed:
            file = f"{self._page.file.src_uri} (a snippet's block)"
            self._included[fence.body] = self._markup(fence._replace(line=1), file, self._page)
        return self._included.get(fence.body)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        self._page = None

    def _markup(self, fence: Fence, file: str, page: Page) -> str | None:
        block = Snippet(fence.body, file, (self._docs / page.file.src_uri).parent, fence.line)
        try:
            illustration = illustrate(block, self._cache)
        except LifegenError as error:
            _log.warning("%s", error)  # which fails a strict build
            self._failed.add(tuple(fence.body.split()))
            return None
        for warning in illustration.warnings:
            _log.warning("%s:%d: %s", block.file, block.first_line, warning)
        self._files.update(illustration.files)
        self._inputs.update(illustration.inputs)
        markup = illustration.html(
            lambda path: get_relative_url(f"{FOLDER}/{path.name}", page.url), Placing()
        )
        if not fence.title:
            return markup
        return f"<figure>{markup}<figcaption>{escape(fence.title)}</figcaption></figure>"

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """An excerpt is shown on other pages than the one that its addresses start from."""
        return _ADDRESS.sub(lambda found: get_relative_url(found[1], page.url), output)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_file(STYLESHEET.encode(), str(Path(config.site_dir, _STYLESHEET)))
        for path in self._files:
            copy_file(str(path), str(Path(config.site_dir, FOLDER, path.name)))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        for path in self._inputs:  # They may lie outside the docs folder.
            server.watch(str(path))
