"""A gallery of any release is rebuilt in place."""

import shutil
from pathlib import Path

import pytest

from tests.gallery.helpers import RELEASED, build, contents, copy_released_gallery, items
from tests.helpers import write


@pytest.mark.parametrize("release", ["1.1.0", "1.2.0"])
def test_a_site_with_digests_keeps_its_names_and_the_users_edits(release):
    copy_released_gallery(release)
    write("src/row.rle", "3o!")
    edited = write("site/media/ruled.yaml", "colony: block  # mine")
    before = contents("site")
    assert "is from an earlier lifegen" in build("src", "--check", status=1).stderr
    assert contents("site") == before
    assert "removed ruled" in build("src").stderr
    assert set(contents("site/media")) == {
        edited.name,
        "row-rle~periods.png",
        *(f"row-rle.{suffix}" for suffix in ("png", "gif", "mp4", "rle", "yaml", "json")),
    }
    assert edited.read_text() == "colony: block  # mine"
    build("src", "--check")


def test_a_site_with_a_ledger_keeps_its_names_and_the_users_edits():
    shutil.copytree(RELEASED / "2.0.0", "site")  # Its pictures and its page are not kept.
    write("src/row.rle", "3o!")
    edited = write("site/media/row-cells.yaml", "colony: block  # mine")
    build("src")
    assert {name.partition(".")[0] for name in contents("site/media")} >= {"row-rle"}
    assert list(Path("site/media").glob("row-cells*")) == [edited]
    build("src", "--check")


def test_a_site_of_the_first_release_is_rebuilt():
    copy_released_gallery("1.0.0")
    build("blinker")
    assert [item["period"] for item in items()] == [2]
    build("blinker", "--check")


def test_a_site_of_the_first_release_loses_its_orphans_but_no_edits():
    copy_released_gallery("1.0.0")
    edited = Path("site/media/blinker.yaml")
    write(edited, edited.read_text() + "step: 2\n")
    mine = write("site/media/blinker.png", "mine")
    build("block")
    assert sorted(Path("site/media").glob("blinker.*")) == [mine, edited]


def test_an_item_that_fails_keeps_the_files_of_the_earlier_release():
    copy_released_gallery("1.2.0")
    before = contents("site/media")
    for name in ("row.rle", "ruled.yaml"):
        write(f"src/{name}", b"\0")
    build("src", status=1)
    assert contents("site/media") == before
