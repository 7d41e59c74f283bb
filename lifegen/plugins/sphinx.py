"""The Sphinx extension: `extensions = ["lifegen.sphinx"]`, then `.. lifegen:: SOURCE`."""

import re
import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.parsers.rst.directives.images import Image
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.directives.patches import Figure
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from lifegen.base.errors import LifegenError
from lifegen.base.files import make_relative, write_whole
from lifegen.base.version import __version__
from lifegen.config.load.sources import Snippet
from lifegen.plugins.embed import FOLDER, STYLESHEET, Illustration, Placing, illustrate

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
        "caption": directives.unchanged_required,
        "width": directives.length_or_percentage_or_unitless,
        "align": lambda side: directives.choice(side, ("left", "center", "right")),
        "name": directives.unchanged,
        "class": directives.class_option,
        "target": directives.unchanged_required,
    }

    def run(self) -> list[nodes.Node]:
        source, block = self._read()
        try:
            cache = Path(self.env.doctreedir, "lifegen")
            keys = {name: self.options.get(name) for name in ("alt", "dark")}
            illustration = illustrate(block, cache, source=source, **keys)
        except LifegenError as error:
            _log.warning("%s", error, location=self.get_location(), type="lifegen")
            self.env.note_reread()  # Otherwise the next build would pass in silence.
            return []
        for warning in illustration.warnings:
            _log.warning("%s", warning, location=self.get_location(), type="lifegen")
        for path in [*illustration.inputs, *illustration.files]:
            self.env.note_dependency(str(path.resolve()))
        whole = nodes.Element("", *self._stock_nodes())
        for image in list(whole.findall(nodes.image))[:1]:
            still = make_relative(illustration.variants[0].still, self.env.srcdir)
            # To Sphinx, a leading slash means the source folder. Another drive's path takes none.
            uri = still.as_posix() if still.is_absolute() else f"/{still.as_posix()}"
            image.attributes.update(uri=uri, alt=illustration.alt)
            shown = image.parent if isinstance(image.parent, nodes.reference) else image
            holder = _Illustrated(illustration=illustration)
            shown.parent.replace(shown, holder)
            holder += shown
        return list(whole.children)

    def _stock_nodes(self) -> Sequence[nodes.Node]:
        """What `figure` or `image` makes of the same options."""
        options = {name: value for name, value in self.options.items() if name != "dark"}
        stock = Figure if options.keys() & {"caption", "align", "name"} else Image
        page, line = self.get_source_info()
        lines = options.pop("caption", "").splitlines()
        caption = StringList(lines, items=[(page or "", line or 0)] * len(lines))
        where = self.lineno, self.content_offset, self.block_text, self.state, self.state_machine
        return stock(self.name, ["still"], options, caption, *where).run()

    def _read(self) -> tuple[str | None, Snippet]:
        page, line = self.get_source_info()
        file = str(make_relative(page or self.env.doc2path(self.env.docname), self.env.srcdir))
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
        node.replace_self(_raw_html(app, node, docname) if is_web else node.children)


def _placing(node: _Illustrated) -> Placing:
    image = next(node.findall(nodes.image))
    width = image.get("width", "")
    links = (
        link.get("refuri") or f"#{link.get('refid', '')}" for link in node.findall(nodes.reference)
    )
    return Placing(width + "px" * width[-1:].isdigit(), tuple(image["classes"]), next(links, ""))


def _raw_html(app: Sphinx, node: _Illustrated, docname: str) -> nodes.raw:
    illustration: Illustration = node["illustration"]
    folder = Path(app.outdir, FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    for path in illustration.files:
        shutil.copyfile(path, folder / path.name)
    page = app.builder.get_target_uri(docname)
    markup = illustration.html(
        lambda path: relative_uri(page, f"{FOLDER}/{path.name}"), _placing(node)
    )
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
