"""Defines the MkDocs plug-in, which turns a fenced `lifegen` block of YAML into its animation.

MkDocs finds it by an entry point, and calls its `on_…` methods as the build goes on. `fences.py`
finds the blocks, and `embed.py` renders them.
"""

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
from lifegen.plugins.embed import SITE_FOLDER, STYLESHEET, Placement, render_block
from lifegen.plugins.fences import Fence, FenceExtension

_PICTURE_ADDRESS = re.compile(rf'(?<==")(?:\.\./)*({SITE_FOLDER}/[^"/]+")')
_SNIPPET_MARKER = re.compile(r"(?m)^\s*-+8<-+(\s|$)")  # `--8<--`, which includes another file
_STYLESHEET_PATH = f"{SITE_FOLDER}/lifegen.css"
_log = get_plugin_logger("lifegen")


class _Options(Config):  # type: ignore[no-untyped-call]
    """Declares the plug-in's settings in `mkdocs.yml`."""

    cache_dir = config_options.Type(str, default=".cache/lifegen")


class LifegenPlugin(BasePlugin[_Options]):  # type: ignore[no-untyped-call]
    """Renders the blocks in each page, and copies their files into the built site."""

    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        """Start a build afresh, and register the Markdown extension and the stylesheet."""
        self._cache = Path(config.config_file_path or ".").parent / self.config.cache_dir
        self._docs = Path(config.docs_dir)
        self._files: set[Path] = set()  # in the cache, to be copied into the site
        self._inputs: set[Path] = set()
        self._page: Page | None = None  # while it is being rendered
        self._included_markup: dict[str, str | None] = {}  # by the block's text
        self._fences = FenceExtension(self._render_included)
        config.markdown_extensions.append(self._fences)  # type: ignore[arg-type]
        config.extra_css.append(_STYLESHEET_PATH)
        return config

    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        """Render a page's own blocks now, while their line numbers are still known."""
        self._page = page
        self._failed_blocks: set[tuple[str, ...]] = set()  # as words, so that each warns once
        # Front matter has been cut off the top, but still counts for line numbers.
        front_matter_lines = max(0, page.file.content_string.count("\n") - markdown.count("\n"))

        def render(fence: Fence) -> str | None:
            if _SNIPPET_MARKER.search(fence.body):
                return None  # It is rendered later, once the snippet has been filled in.
            fence = fence._replace(line=front_matter_lines + fence.line)
            return self._render_fence(fence, page.file.src_uri, page)

        return self._fences.replace_blocks(markdown, render)

    def _render_included(self, fence: Fence) -> str | None:
        """Return the HTML for a block that a snippet brought in.

        A blog's excerpt is converted when no page is being rendered, and reuses its post's HTML.
        """
        if self._page and tuple(fence.body.split()) not in self._failed_blocks:
            file = f"{self._page.file.src_uri} (a snippet's block)"
            self._included_markup[fence.body] = self._render_fence(
                fence._replace(line=1), file, self._page
            )
        return self._included_markup.get(fence.body)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        self._page = None

    def _render_fence(self, fence: Fence, file: str, page: Page) -> str | None:
        """Render a block and return its HTML. If that fails, log a warning and return None."""
        block = Snippet(fence.body, file, (self._docs / page.file.src_uri).parent, fence.line)
        try:
            illustration = render_block(block, self._cache)
        except LifegenError as error:
            _log.warning("%s", error)  # which fails a strict build
            self._failed_blocks.add(tuple(fence.body.split()))
            return None
        for warning in illustration.warnings:
            _log.warning("%s:%d: %s", block.file, block.first_line, warning)
        self._files.update(illustration.files)
        self._inputs.update(illustration.inputs)
        markup = illustration.to_html(
            lambda path: get_relative_url(f"{SITE_FOLDER}/{path.name}", page.url), Placement()
        )
        if not fence.title:
            return markup
        return f"<figure>{markup}<figcaption>{escape(fence.title)}</figcaption></figure>"

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """Make the pictures' addresses relative to this page.

        They were written for the block's own page, but a blog's excerpt is shown on others.
        """
        return _PICTURE_ADDRESS.sub(lambda found: get_relative_url(found[1], page.url), output)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Write the stylesheet, and copy the pictures from the cache into the site."""
        write_file(STYLESHEET.encode(), str(Path(config.site_dir, _STYLESHEET_PATH)))
        for path in self._files:
            copy_file(str(path), str(Path(config.site_dir, SITE_FOLDER, path.name)))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        """Have `mkdocs serve` watch the blocks' inputs, which may lie outside the docs folder."""
        for path in self._inputs:
            server.watch(str(path))
