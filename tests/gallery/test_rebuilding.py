"""A mistake in the sources costs a gallery none of its files, and an item keeps its name."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifegen
from tests.gallery.helpers import SMALL, build, cli_here, contents, items
from tests.helpers import files_under, run, stored_frames, write


def stems():
    return {Path(name).stem.removesuffix("~periods") for name in files_under("site/media")}


def test_a_missing_source_stops_the_build():
    write("configs/a.rle", "3o!")
    build("configs")
    before = contents("site")
    done = build("block", "confgs/", "glidr", "b.yaml", "b.rle", "$HERE/pats", status=2)
    assert done.stderr.splitlines()[:4] == [
        "error: there is no file or folder 'confgs/'; did you mean 'configs'?",
        "error: there is no file, folder or catalogue pattern called 'glidr'; "
        "did you mean 'glider'?",
        "error: there is no file or folder 'b.yaml'",
        "error: there is no file or folder 'b.rle'",
    ]
    assert "'$HERE/pats' is not a file or folder" in done.stderr
    assert contents("site") == before


def test_a_failed_item_keeps_its_files_and_its_card():
    write("in/row.txt", "OOO\n...")
    write("in/base.yaml", "{colony: block, name: Kept, tags: [mine]}")
    write("in/child.yaml", "{extends: base.yaml, colony: tub, name: Child}")
    write("in/twin.rle", "3o!")
    write("in/gone.rle", "3o!")
    build("in")
    before = {name: data for name, data in contents("site/media").items() if "gone" not in name}

    Path("in/gone.rle").unlink()
    write("in/row.txt", "No longer a pattern.")  # It would be passed over.
    write("in/base.yaml", "{colony: blokc, name: Kept, tags: [mine]}")  # So would a base config.
    write("in/twin.rle", b"\0")
    write("in/twin.cells", b"\0")
    for _ in range(2):
        assert "1 unchanged, 4 failed" in build("in", status=1).stderr
        assert contents("site/media") == before
    page = Path("site/index.html").read_text("utf-8")
    assert page.count("an earlier version is shown") == 3
    assert all(f'src="media/{stem}.png"' in page for stem in ("row", "base", "twin"))
    assert "**Kept**" in Path("site/README.md").read_text("utf-8")
    base = items()[0]
    assert (base["files"], base["kept_files"][0], "kind" in base) == ([], "media/base.png", False)

    write("in/base.yaml", "{name: Kept, tags: [mine]}")  # Without a colony it is only a base.
    for name in ("row.txt", "twin.rle", "twin.cells"):
        Path("in", name).unlink()
    build("in")
    assert stems() == {"child"}


def test_a_bad_setting_costs_no_files_whatever_the_source_is_called():
    sources = "Lightweight spaceship", "-"
    build(*sources, input="3o!")
    before = contents("site/media")
    Path("site/gallery.json").unlink()
    build(*sources, "--set", "step=never", input="3o!", status=1)
    assert contents("site/media") == before


def test_an_item_that_fails_to_render_keeps_its_card():
    build(write("a.yaml", "colony: block"))
    before = contents("site/media")
    build(write("a.yaml", "{colony: block, expect: {period: 7}}"), status=1)
    assert contents("site/media") == before
    assert 'id="pattern-a"' in Path("site/index.html").read_text("utf-8")


def test_no_file_takes_a_name_that_windows_reserves():
    for stem in ("con", "NUL.v2", "com1", "console"):
        write(f"in/{stem}.rle", "3o!")
    build("in")
    assert stems() == {"con_", "NUL_.v2", "com1_", "console"}
    assert 'id="pattern-con"' in Path("site/index.html").read_text("utf-8")
    build("in", "--check")


def test_a_still_figure_is_the_picture_that_render_gives():
    figure = write("a.yaml", "{colony: glider, start: 2, output: {path: a.png, size: 32}}")
    lifegen.render(figure)
    build(figure)
    build(figure, "--check")
    still = np.array(Image.open("a.png").convert("RGB"))
    assert np.array_equal(Image.open("site/media/a.png").convert("RGB"), still)
    assert len(list(stored_frames("site/media/a.gif"))) == 1
    assert np.array_equal(list(lifegen.frames("site/media/a.yaml")), [still])


def test_an_item_keeps_its_name_in_a_gallery_that_is_moved():
    write("in/glider.rle", "bo$2bo$3o!")
    build("in")
    before = contents("site/media")
    shutil.move("site", "elsewhere")
    for name in ("index.html", "lifegen.digests", "media/glider.rle", "media/glider.yaml"):
        path = Path("elsewhere", name)  # as Git checks it out on Windows
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    write("in/glider.yaml", "colony: toad")
    done = cli_here("gallery", Path("in").resolve(), "-o", "elsewhere", *SMALL)
    assert "1 rendered, 1 unchanged" in done.stderr
    shutil.move("elsewhere", "site")
    assert stems() == {"glider", "glider-yaml"}
    assert Path("site/media/glider.gif").read_bytes() == before["glider.gif"]
    Path("in/glider.rle").unlink()
    assert "removed glider, as" in build("in").stderr
    assert stems() == {"glider-yaml"}


@pytest.mark.parametrize("other", ["{colony: block}", "{rule: HighLife}"])
def test_the_readme_gives_no_facts_for_panels_that_differ(other):
    build(write("a.yaml", f"{{colony: toad, generations: 2, panels: [{{start: 0}}, {other}]}}"))
    readme = Path("site/README.md").read_text("utf-8")
    assert "## Several patterns" in readme
    assert not any(word in readme for word in ("Period", "cells", "RLE", "Found by"))
    assert items()[0]["period"] == 2


def test_a_gallery_is_incremental_and_removes_only_its_own_orphans():
    for name, text in {"row": "3o!", "block": "2o$2o!", "glider": "#O Guy\nbo$2bo$3o!"}.items():
        write(f"in/{name}.rle", text)
    build("in", "--check", status=1)
    assert not Path("site").exists()
    build("in")
    glider = items()[1]
    facts = glider["kind"], glider["speed"], glider["author"]
    assert facts == ("spaceship", "c/4 diagonal", "Guy")
    assert glider["files"] == [f"media/glider.{s}" for s in ("png", "gif", "mp4", "rle", "yaml")]
    for copy in ("site/media/glider.rle", "site/media/glider.yaml"):
        assert lifegen.load_config(copy).colony == lifegen.read_pattern("in/glider.rle")
    check = "-m", "lifegen", "gallery", "in", "-o", "site", *SMALL, "--check", "-j", 1
    assert "matplotlib" not in run(sys.executable, "-X", "importtime", *check).stderr

    write("in/row.rle", "4o!")
    Path("in/block.rle").unlink()
    write("site/media/block.gif", "the user's own")
    shutil.copy("site/media/glider.gif", "site/media/kept.gif")
    build("in", "--check", status=1)
    assert "removed block, as it is no longer among the sources" in build("in").stderr
    assert [item["status"] for item in items()] == ["unchanged", "rendered"]
    assert items()[0] == glider | {"status": "unchanged"}
    others = [name for name in files_under("site/media") if not name.startswith(("glider", "row"))]
    assert others == ["block.gif", "kept.gif"]
