"""A gallery of any release is rebuilt in place. The sites here were written by those releases."""

import shutil
from pathlib import Path

import pytest

from tests.gallery.helpers import SMALL, contents, items
from tests.helpers import cli, write

RELEASED = Path(__file__).parents[1] / "released"


@pytest.mark.parametrize("release", ["1.1.0", "1.2.0"])
def test_a_site_with_digests_keeps_its_names_and_the_users_edits(release):
    shutil.copytree(RELEASED / f"site-{release}", "site")
    write("src/row.rle", "3o!")
    edited = write("site/media/ruled.yaml", "colony: block  # mine")
    build = "gallery", "src", "-o", "site", *SMALL
    before = contents("site")
    assert "is from an earlier lifegen" in cli(*build, "--check", status=1).stderr
    assert contents("site") == before
    assert "removed row-cells" in cli(*build).stderr
    assert set(contents("site/media")) == {
        edited.name,
        *(f"row-rle.{suffix}" for suffix in ("png", "gif", "mp4", "rle", "yaml", "json")),
    }
    assert edited.read_text() == "colony: block  # mine"
    cli(*build, "--check")


def test_a_site_of_the_first_release_is_rebuilt():
    shutil.copytree(RELEASED / "site", "site")
    build = "gallery", "blinker", "-o", "site", *SMALL
    cli(*build)
    assert [item["period"] for item in items("site")] == [2]
    cli(*build, "--check")


def test_a_site_of_the_first_release_loses_its_orphans_but_no_edits():
    shutil.copytree(RELEASED / "site", "site")
    edited = Path("site/media/blinker.yaml")
    write(edited, edited.read_text() + "step: 2\n")
    cli("gallery", "block", "-o", "site", *SMALL)
    assert list(Path("site/media").glob("blinker.*")) == [edited]


def test_an_item_that_fails_keeps_the_files_of_the_earlier_release():
    shutil.copytree(RELEASED / "site-1.2.0", "site")
    before = contents("site/media")
    for name in ("row.rle", "row.cells", "ruled.yaml"):
        write(f"src/{name}", b"\0")
    cli("gallery", "src", "-o", "site", *SMALL, status=1)
    assert contents("site/media") == before
