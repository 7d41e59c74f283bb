"""Adapts the manual, which is written to be read on GitHub, for its MkDocs site.

MkDocs calls the `on_…` functions here, because `mkdocs.yml` names this file. They do three things:

- The README becomes the home page, and the two pages beside it join the site.
- A link to a file of the repository, such as a config, leads to a page that shows the file.
- Each config in the cookbook is followed by its picture, which lifegen's plug-in renders.
"""

import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parents[2]

_TOP_PAGES = {
    "README.md": "index.md",
    "CHANGELOG.md": "CHANGELOG.md",
    "CONTRIBUTING.md": "CONTRIBUTING.md",
}
_LINK_TO_SOURCE = re.compile(r"\]\((\.\./[^)]+|examples/[^)]+)\)")
_DOCS_PREFIX = re.compile(r'(?<=[("])docs/')  # in the links and pictures of those pages
_YAML_BLOCK = re.compile(r"(?ms)^```yaml\n(.*?)^```$")
_BEFORE_THE_PLUG_IN = 50


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the top pages, and a page for each file or folder that the manual links to."""
    for name, page in _TOP_PAGES.items():
        text = _DOCS_PREFIX.sub("", (ROOT / name).read_text("utf-8"))
        files.append(File.generated(config, page, content=text))
    manual = "".join(page.content_string for page in files.documentation_pages())
    for link in sorted(set(_LINK_TO_SOURCE.findall(manual))):
        files.append(File.generated(config, _name_page(link), content=_list_source(link)))
    return files


@event_priority(_BEFORE_THE_PLUG_IN)
def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    """Point links at the pages that `on_files` added, and give the cookbook its pictures."""
    if page.file.src_uri == "cookbook.md":
        markdown = _YAML_BLOCK.sub(r"\g<0>\n\n```lifegen\n\1```", markdown)
    return _LINK_TO_SOURCE.sub(lambda link: f"]({_name_page(link[1])})", markdown)


def _name_page(link: str) -> str:
    return f"files/{link.removeprefix('../').replace('/', '-')}.md"


def _list_source(link: str) -> str:
    """Return a page that shows a file, or each config in a folder."""
    path = (ROOT / "docs" / link).resolve()
    title = f"# {path.relative_to(ROOT).as_posix()}\n\n"
    if path.is_file():
        return title + _quote_file(path)
    configs = sorted(path.glob("*.yaml"))
    return title + "\n".join(f"## {file.name}\n\n{_quote_file(file)}" for file in configs)


def _quote_file(path: Path) -> str:
    return f"```{path.suffix.removeprefix('.')}\n{path.read_text('utf-8')}```\n"
