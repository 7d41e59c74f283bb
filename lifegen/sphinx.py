"""Defines the Sphinx extension: `extensions = ["lifegen.sphinx"]`, then `.. lifegen:: SOURCE`.

The directive renders its block, and makes an ordinary image or figure of the still. That is
what most builders show. For HTML, the image is later replaced by the animation.
"""

import re
import shutil
import textwrap
import zlib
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
from lifegen.base.files import make_relative
from lifegen.base.version import __version__
from lifegen.base.writing import write_atomically
from lifegen.config.load.sources import Snippet
from lifegen.plugins.embed import SITE_FOLDER, STYLESHEET, Illustration, Placement, render_block

_log = logging.getLogger(__name__)


class _Illustrated(nodes.General, nodes.Element):
    """Holds an illustration for HTML builders, and a still for all others."""


class _Directive(SphinxDirective):
    """Implements `.. lifegen::`, whose argument is a source and whose content is YAML."""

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
        """Render the block and return its nodes. If that fails, log a warning and return none."""
        source, block = self._read_source_and_block()
        try:
            cache = Path(self.env.doctreedir, "lifegen")
            keys = {name: self.options.get(name) for name in ("alt", "dark")}
            illustration = render_block(block, cache, source=source, **keys)
        except LifegenError as error:
            _log.warning("%s", error, location=self.get_location(), type="lifegen")
            self.env.note_reread()  # Otherwise the next build would pass in silence.
            return []
        for warning in illustration.warnings:
            _log.warning("%s", warning, location=self.get_location(), type="lifegen")
        for path in [*illustration.inputs, *illustration.files]:
            self.env.note_dependency(str(path.resolve()))
        container = nodes.Element("", *self._run_standard_directive())
        image = next(container.findall(nodes.image), None)  # Any others are in the caption.
        if image is not None:
            self._attach_illustration(image, illustration)
        return list(container.children)

    def _attach_illustration(self, image: nodes.image, illustration: Illustration) -> None:
        """Point an image at the still, and wrap it, with any link, in an `_Illustrated` node."""
        still = make_relative(illustration.variants[0].still, self.env.srcdir)
        # To Sphinx, a leading slash means the source folder. Another drive's path takes none.
        uri = still.as_posix() if still.is_absolute() else f"/{still.as_posix()}"
        image.attributes.update(uri=uri, alt=illustration.alt)
        shown = image.parent if isinstance(image.parent, nodes.reference) else image
        wrapper = _Illustrated(illustration=illustration)
        shown.parent.replace(shown, wrapper)
        wrapper += shown

    def _run_standard_directive(self) -> Sequence[nodes.Node]:
        """Return the nodes that the `figure` or `image` directive makes of the same options."""
        options = {name: value for name, value in self.options.items() if name != "dark"}
        directive_class = Figure if options.keys() & {"caption", "align", "name"} else Image
        page, line = self.get_source_info()
        lines = options.pop("caption", "").splitlines()
        caption = StringList(lines, items=[(page or "", line or 0)] * len(lines))
        directive = directive_class(
            name=self.name,
            arguments=["still"],  # a stand-in for the image's path, which is filled in later
            options=options,
            content=caption,
            lineno=self.lineno,
            content_offset=self.content_offset,
            block_text=self.block_text,
            state=self.state,
            state_machine=self.state_machine,
        )
        return directive.run()

    def _read_source_and_block(self) -> tuple[str | None, Snippet]:
        """Return the directive's source, if it names one, and its YAML."""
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
        if argument.startswith("/") and not Path(argument).exists():  # from the source folder
            argument = f"{self.env.srcdir}{argument}"
        offset = self.content.info(0)[1] if text else None
        first_line = line if offset is None else max(line, offset + 1)
        return argument or None, Snippet(text, file, folder, first_line)


def _resolve_illustrations(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Replace each illustration in a page by its HTML or, for other builders, by its still."""
    is_web = app.builder.format == "html" and app.builder.name != "epub"
    for node in list(doctree.findall(_Illustrated)):
        node.replace_self(_publish_as_html(app, node, docname) if is_web else node.children)


def _placement_of(node: _Illustrated) -> Placement:
    """Return the width, classes and link that the standard directive gave the still."""
    image = next(node.findall(nodes.image))
    width = image.get("width", "")
    if width[-1:].isdigit():
        width += "px"
    links = (
        link.get("refuri") or f"#{link.get('refid', '')}" for link in node.findall(nodes.reference)
    )
    return Placement(width=width, classes=tuple(image["classes"]), link=next(links, ""))


def _publish_as_html(app: Sphinx, node: _Illustrated, docname: str) -> nodes.raw:
    """Copy an illustration's files into the site, and return the HTML that shows them."""
    illustration: Illustration = node["illustration"]
    folder = Path(app.outdir, SITE_FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    for path in illustration.files:
        shutil.copyfile(path, folder / path.name)
    page = app.builder.get_target_uri(docname)
    markup = illustration.to_html(
        lambda path: relative_uri(page, f"{SITE_FOLDER}/{path.name}"), _placement_of(node)
    )
    return nodes.raw("", markup, format="html")


def _write_stylesheet(app: Sphinx) -> None:
    if app.builder.format == "html":
        write_atomically(Path(app.outdir, "_static", "lifegen.css"), STYLESHEET.encode())


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the directive and its stylesheet with Sphinx."""
    app.add_directive("lifegen", _Directive)
    app.add_css_file("lifegen.css")
    app.connect("doctree-resolved", _resolve_illustrations)
    app.connect("builder-inited", _write_stylesheet)
    return {
        "version": __version__,
        # Sphinx keeps illustrations in its pickled pages. Another release must read those afresh.
        "env_version": zlib.crc32(__version__.encode()),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
