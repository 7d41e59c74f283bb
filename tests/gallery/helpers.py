"""Reads back what a gallery build wrote."""

import json
from pathlib import Path

from tests.helpers import files_under

# A second worker would take as long to start as these items do. `tests/batch/` uses several.
SMALL = ("--set", "output.size=32", "-j", "1")


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_under(folder)}


def items(site):
    return json.loads(Path(site, "gallery.json").read_text())["items"]
