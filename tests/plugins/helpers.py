"""Builds small Sphinx and MkDocs sites that use lifegen's plug-ins."""

import sys
from pathlib import Path

from tests.helpers import run, write

SPHINX = [sys.executable, "-m", "sphinx", "-W", "-q", "docs"]
MKDOCS = [sys.executable, "-m", "mkdocs", "build", "--strict"]
RST = """\
:orphan:

Guide
=====

.. lifegen:: row.rle

.. lifegen::
   :alt: A "ship" <b> `*a*` [b](c) \\_
   :dark:

   colony: glider
   output: {size: 60}

.. lifegen::
   colony: toad
   output: {size: 60}
"""
MARKDOWN = """\
---
title: Guide
---

```lifegen
colony: row.rle
```

!!! note

    ```lifegen
    colony: glider
    alt: A "ship" <b> `*a*` [b](c) \\_
    dark: true
    output: {size: 60}
    ```

~~~lifegen
source: toad
output: {size: 60}
~~~

````markdown
```lifegen
colony: only an example
```
````
"""
FOLLOWS_THE_SYSTEM = '<meta name="color-scheme" content="light dark">'


def sphinx(status=0, text=RST):
    head = '{% if pagename != "deep/plain" %}' + FOLLOWS_THE_SYSTEM + "{% endif %}"
    write("docs/conf.py", 'extensions = ["lifegen.sphinx"]\ntemplates_path = ["_templates"]')
    layout = '{% extends "!layout.html" %}{% block extrahead %}' + head + "{% endblock %}"
    write("docs/_templates/layout.html", layout)
    write("docs/index.rst", "Home\n====\n")
    write("docs/deep/guide.rst", text)
    return run(*SPHINX, "site", "-d", "cache", status=status), Path("site/deep/guide.html")


def mkdocs(status=0, text=MARKDOWN):
    theme = "theme: {name: null, custom_dir: theme}\nuse_directory_urls: true"
    extensions = "markdown_extensions: [admonition, pymdownx.snippets]"
    write("mkdocs.yml", f"site_name: A\nplugins: [lifegen]\n{extensions}\n{theme}")
    link = '<link rel="stylesheet" href="{{ css | url }}">'
    links = "{% for css in config.extra_css %}" + link + "{% endfor %}"
    write("theme/main.html", f"<!doctype html>{FOLLOWS_THE_SYSTEM}{links}{{{{ page.content }}}}")
    write("docs/index.md", "# Home")
    write("docs/deep/guide.md", text)
    return run(*MKDOCS, status=status), Path("site/deep/guide/index.html")
