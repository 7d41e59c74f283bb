"""Finds fenced `lifegen` blocks in Markdown, and puts HTML in their place, for the MkDocs plug-in.

Each block first becomes a placeholder word, which is swapped for the HTML after the page has been
converted. Otherwise Markdown would parse an alt text that is inside a list or an admonition.
"""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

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
