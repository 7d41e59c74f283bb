"""Defines the MkDocs plug-in, which turns a fenced `lifegen` block of YAML into its animation.

Each block first becomes a placeholder word, which is swapped for the HTML after the page has been
converted. Otherwise Markdown would parse an alt text that is inside a list or an admonition.
"""

import os
import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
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

# Any fence is matched, so that a lifegen block shown inside a longer fence is left alone.
_FENCE = re.compile(
    r"(?ms)^(?P<margin>[ \t>]*)(?P<fence>(?P<mark>[`~])(?P=mark){2,}+)(?P<info>[^\n`]*)\n"
    r"(?P<body>.*?)^(?:[ \t]*|(?P=margin))(?P=fence)(?P=mark)*[ \t]*$"
)
# Matches the text after an opening fence if it is like `lifegen`, `{lifegen}` or `{ .lifegen }`.
_LIFEGEN_INFO = re.compile(r"\s*(?:\{\s*|(?:\{(?:.*\s)?)?\.)?lifegen(?![\w-])")
_TITLE = re.compile(r"""\btitle=(["'])(.*?)\1""")
# This priority is after `pymdownx.snippets`, and before any extension that takes fences for code.
_AFTER_SNIPPETS = 28
_PICTURE_ADDRESS = re.compile(rf'(?<==")(?:\.\./)*({SITE_FOLDER}/[^"/]+")')
_SNIPPET_MARKER = re.compile(r"(?m)^\s*-+8<-+(\s|$)")  # `--8<--`, which includes another file
_STYLESHEET_PATH = f"{SITE_FOLDER}/lifegen.css"
_log = get_plugin_logger("lifegen")


class Fence(NamedTuple):
    """Holds one fenced `lifegen` block."""

    body: str
    line: int  # where the body starts, counting from 1
    title: str | None


Renderer = Callable[[Fence], str | None]  # returns HTML, or None to leave the block as it is


class FenceExtension(Extension):
    """Swaps blocks for placeholders, and placeholders for HTML, as a Python-Markdown extension.

    A page's own text goes through `replace_blocks`. Blocks that `pymdownx.snippets`
    includes from other files appear only during the conversion, and go to `render_included`.
    """

    def __init__(self, render_included: Renderer) -> None:
        super().__init__()
        self._render_included = render_included
        self._markups: list[str] = []
        self._placeholder = f"lifegen{os.urandom(8).hex()}x"

    def replace_blocks(self, markdown: str, render: Renderer) -> str:
        """Return the Markdown with a placeholder in place of each block that renders."""

        def replace(found: re.Match[str]) -> str:
            markup = render(_parse_fence(found)) if _LIFEGEN_INFO.match(found["info"]) else None
            if not markup:
                return found[0]
            self._markups.append(markup)
            margin = found["margin"]
            return f"{margin}\n{margin}{self._placeholder}{len(self._markups) - 1}x\n{margin}"

        return _FENCE.sub(replace, markdown)

    def restore_markup(self, html: str) -> str:
        """Return the HTML with each placeholder, and any `<p>` round it, replaced by its markup."""
        word = rf"(<p>)?{self._placeholder}(\d+)x(?(1)</p>)"
        return re.sub(word, lambda match: self._markups[int(match[2])], html)

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(
            _ReplaceIncludedBlocks(self, self._render_included), "lifegen", _AFTER_SNIPPETS
        )
        md.postprocessors.register(_RestoreMarkup(self), "lifegen", 0)


class _ReplaceIncludedBlocks(Preprocessor):
    """Replaces the blocks that snippets have brought into a page."""

    def __init__(self, fences: FenceExtension, render: Renderer) -> None:
        self._fences = fences
        self._render = render

    def run(self, lines: list[str]) -> list[str]:
        return self._fences.replace_blocks("\n".join(lines), self._render).split("\n")


class _RestoreMarkup(Postprocessor):
    """Swaps the placeholders for their HTML once a page has been converted."""

    def __init__(self, fences: FenceExtension) -> None:
        self._fences = fences

    def run(self, text: str) -> str:
        return self._fences.restore_markup(text)


def _parse_fence(found: re.Match[str]) -> Fence:
    # A blockquote's marks turn to spaces, so that messages give the right columns.
    quote_depth = found["margin"].count(">")
    quote_marks = rf"(?m)^(?:[ \t]*>){{{quote_depth}}}"
    body = re.sub(quote_marks, lambda marks: " " * len(marks[0]), found["body"])
    title = _TITLE.search(found["info"])
    line = found.string.count("\n", 0, found.start("body")) + 1
    return Fence(body, line, title[2] if title else None)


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
