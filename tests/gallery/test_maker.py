"""What goes into a gallery, and what comes out of it."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifegen
from tests import oracle
from tests.gallery.helpers import SMALL, build, cli_here, contents, items
from tests.helpers import bare, cells_in, needs_posix, stored_frames, write

MARKED = "x = 5, y = 3, rule = LifeHistory\n3A2B$2.2D$CE!"


def test_subfolders_are_tags_and_all_that_is_passed_over_is_named():
    write("in/small/still/a.yaml", "{extends: ../../base.yaml, colony: block, tags: [mine, small]}")
    write("in/base.yaml", "style: {theme: dark}")
    write("in/b.mcl", "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L 3A")
    for name in ("notes.txt", "_draft.rle", "photo.jpg", ".git/config"):
        write(f"in/{name}", "Not a pattern.")
    done = cli_here("gallery", "in", "-o", "in/site", *SMALL)
    assert [item["tags"] for item in items("in/site")] == [[], ["mine", "small", "still"]]
    named = [line.split()[2] for line in done.stderr.splitlines() if line.startswith("passed over")]
    assert sorted(Path(name.rstrip(":")).name for name in named) == [
        *(".git", "_draft.rle", "base.yaml", "notes.txt", "photo.jpg")
    ]


def test_a_poster_shows_the_generation_that_is_asked_for():
    config = bare(oracle.ARTICLE, -15, 14, -15, 14, generations=20, step=2, poster=13)
    cli_here("gallery", write("a.yaml", str(config)), "-o", "site")
    poster = np.array(Image.open("site/media/a.png").convert("RGBA"))
    assert cells_in(poster, -15, 14) == oracle.run(oracle.ARTICLE, 13)


def test_a_downloaded_config_renders_the_picture_that_was_shown():
    write("in/_theme.yaml", "style: {background: navy, color: gold}")
    write("in/marked.rle", MARKED)
    write("in/history.yaml", "{colony: marked.rle, generations: 4, style: {history: true}}")
    write("in/themed.yaml", "{colony: glider, style: {theme: _theme.yaml}}")
    write("in/parts.yaml", "colony: [toad, {name: blinker, at: [9, 0], color: red}]")
    cli_here("gallery", "in", "-o", "site", "--set", "size=120")
    for name in ("history", "themed", "parts"):
        lifegen.render(shutil.copy(f"site/media/{name}.yaml", "."), "again.gif")
        pairs = zip(
            stored_frames("again.gif"), stored_frames(f"site/media/{name}.gif"), strict=True
        )
        assert all(np.array_equal(again[0], first[0]) for again, first in pairs), name
    assert Path("site/media/marked.rle").read_text().endswith(MARKED + "\n")
    assert {item["name"]: item["author"] for item in items()}["parts"] is None


@pytest.mark.parametrize(
    "command",
    [
        ("render", "a.yaml", "-o", "out/a.gif", "-o", "out/a.mp4", "-o", "out/a%d.png"),
        ("render", "a.yaml", "block", "-o", "out/"),
        ("gallery", "a.yaml", "-o", "out"),
    ],
)
def test_an_upgrade_alone_fails_no_check(command, monkeypatch):
    write("a.yaml", "colony: blinker")
    cli_here(*command, *SMALL)
    before = contents("out")
    for module in ("pipeline.fingerprint", "gallery.pages"):
        monkeypatch.setattr(f"lifegen.{module}.__version__", "99.0")
    assert "another version" in cli_here(*command, *SMALL, "--check").stderr
    assert contents("out") == before
    write("a.yaml", "colony: toad")
    assert "is stale" in cli_here(*command, *SMALL, "--check", status=1).stderr


def test_with_no_sources_a_gallery_shows_the_whole_catalogue():
    write("glider/row.rle", "3o!")  # A folder does not stand in for the pattern of its name.
    names = [line.split()[0] for line in cli_here("patterns").stdout.splitlines()[1:]]
    missing = build("--check", status=1).stderr
    assert all(f"{Path('site/media', name)}.gif is missing" in missing for name in names)
    assert f"{len(names)} stale" in missing


@needs_posix
def test_a_link_to_a_folder_is_not_followed():
    write("elsewhere/row.rle", "3o!")
    Path("in").mkdir()
    Path("in/link").symlink_to("../elsewhere")
    assert "no configs or pattern files in this folder" in build("in", status=2).stderr
