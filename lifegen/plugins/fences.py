"""Finding fenced `lifegen` blocks in Markdown, and putting markup in their place."""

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
_IS_OURS = re.compile(r"\s*(?:\{\s*|(?:\{(?:.*\s)?)?\.)?lifegen(?![\w-])")
_TITLE = re.compile(r"""\btitle=(["'])(.*?)\1""")
_AFTER_SNIPPETS = 28  # and before any extension that takes a fence for code


class Fence(NamedTuple):
    body: str
    line: int  # of the body
    title: str | None


Renderer = Callable[[Fence], str | None]


class Fences(Extension):
    """Keeps markup from Markdown, which would parse an alt text inside a list or an admonition."""

    def __init__(self, for_included: Renderer) -> None:
        super().__init__()
        self._for_included = for_included
        self._kept: list[str] = []
        self._secret = f"lifegen{os.urandom(8).hex()}x"

    def replaced(self, markdown: str, render: Renderer) -> str:
        """With a word in place of each block that renders."""

        def replace(found: re.Match[str]) -> str:
            markup = render(_fence_in(found)) if _IS_OURS.match(found["info"]) else None
            if not markup:
                return found[0]
            self._kept.append(markup)
            margin = found["margin"]
            return f"{margin}\n{margin}{self._secret}{len(self._kept) - 1}x\n{margin}"

        return _FENCE.sub(replace, markdown)

    def restored(self, html: str) -> str:
        word = rf"(<p>)?{self._secret}(\d+)x(?(1)</p>)"
        return re.sub(word, lambda match: self._kept[int(match[2])], html)

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Before(self, self._for_included), "lifegen", _AFTER_SNIPPETS)
        md.postprocessors.register(_After(self), "lifegen", 0)


class _Before(Preprocessor):
    def __init__(self, fences: Fences, render: Renderer) -> None:
        self._fences = fences
        self._render = render

    def run(self, lines: list[str]) -> list[str]:
        return self._fences.replaced("\n".join(lines), self._render).split("\n")


class _After(Postprocessor):
    def __init__(self, fences: Fences) -> None:
        self._fences = fences

    def run(self, text: str) -> str:
        return self._fences.restored(text)


def _fence_in(found: re.Match[str]) -> Fence:
    # A blockquote's marks turn to spaces, so that messages give the right columns.
    quoted = rf"(?m)^(?:[ \t]*>){{{found['margin'].count('>')}}}"
    body = re.sub(quoted, lambda marks: " " * len(marks[0]), found["body"])
    title = _TITLE.search(found["info"])
    line = found.string.count("\n", 0, found.start("body")) + 1
    return Fence(body, line, title[2] if title else None)
