"""The Sphinx extension: `extensions = ["lifegen.sphinx"]`, then `.. lifegen:: SOURCE`."""

import os
import re
import shutil
import textwrap
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from lifegen.base.errors import LifegenError
from lifegen.base.files import write_whole
from lifegen.base.version import __version__
from lifegen.config.trees import Snippet
from lifegen.plugins.embed import FOLDER, STYLESHEET, Illustration, illustrate

_log = logging.getLogger(__name__)


class _Illustrated(nodes.General, nodes.Element):
    """Holds an illustration for HTML builders, and a still for all others."""


class _Directive(SphinxDirective):
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[dict[str, Any]] = {
        "alt": directives.unchanged,
        "dark": directives.unchanged,
    }

    def run(self) -> list[nodes.Node]:
        source, block = self._read()
        try:
            cache = Path(self.env.doctreedir, "lifegen")
            illustration = illustrate(block, cache, source=source, **self.options)
        except LifegenError as error:
            _log.warning("%s", error, location=self.get_location(), type="lifegen")
            self.env.note_reread()  # Otherwise the next build would pass in silence.
            return []
        for warning in illustration.warnings:
            _log.warning("%s", warning, location=self.get_location(), type="lifegen")
        for path in [*illustration.inputs, *illustration.files]:
            self.env.note_dependency(str(path.resolve()))
        still = os.path.relpath(illustration.variants[0].still, self.env.srcdir)
        image = nodes.image(uri=f"/{Path(still).as_posix()}", alt=illustration.alt)
        return [_Illustrated("", image, illustration=illustration)]

    def _read(self) -> tuple[str | None, Snippet]:
        page, line = self.get_source_info()
        file = os.path.relpath(page or self.env.doc2path(self.env.docname), self.env.srcdir)
        folder = Path(self.env.srcdir, file).parent
        argument = "".join(self.arguments)
        # Indented as it is on the page, so that messages give the right columns.
        indent = min(re.findall(r"(?m)^ +(?=\S)", self.block_text), default="")
        text = textwrap.indent("\n".join(self.content), indent)
        line = line or self.lineno
        if re.match(r"\w+:(\s|$)", argument):  # YAML with no blank line above it
            whole = f"{textwrap.indent(argument, indent)}\n\n{text}"
            return None, Snippet(whole, file, folder, line + 1)
        if argument.startswith("/") and not Path(argument).exists():  # Sphinx's way to the top
            argument = f"{self.env.srcdir}{argument}"
        offset = self.content.info(0)[1] if text else None
        first = line if offset is None else max(line, offset + 1)
        return argument or None, Snippet(text, file, folder, first)


def _resolve(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    is_web = app.builder.format == "html" and app.builder.name != "epub"
    for node in list(doctree.findall(_Illustrated)):
        node.replace_self(
            _raw_html(app, node["illustration"], docname) if is_web else node.children
        )


def _raw_html(app: Sphinx, illustration: Illustration, docname: str) -> nodes.raw:
    folder = Path(app.outdir, FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    for path in illustration.files:
        shutil.copyfile(path, folder / path.name)
    page = app.builder.get_target_uri(docname)
    markup = illustration.html(lambda path: relative_uri(page, f"{FOLDER}/{path.name}"))
    return nodes.raw("", markup, format="html")


def _write_stylesheet(app: Sphinx) -> None:
    if app.builder.format == "html":
        write_whole(Path(app.outdir, "_static", "lifegen.css"), STYLESHEET.encode())


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("lifegen", _Directive)
    app.add_css_file("lifegen.css")
    app.connect("doctree-resolved", _resolve)
    app.connect("builder-inited", _write_stylesheet)
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}
