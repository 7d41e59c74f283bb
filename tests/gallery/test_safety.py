"""Nothing of the user's is lost, and nothing damaged passes for up to date."""

import stat
from pathlib import Path

import pytest

import lifegen
from lifegen import LifegenError
from tests.gallery.helpers import SMALL, contents, items
from tests.helpers import cli, needs_posix, write


def test_a_gallery_keeps_every_file_that_is_in_its_way():
    sources = ["blinker", "block", "toad", "beacon", "boat", "tub"]
    for source, suffix in zip(sources, ["png", "gif", "mp4", "rle", "yaml", "json"], strict=True):
        write(f"site/media/{source}.{suffix}", "# lifegen: MINE")
    before = contents("site/media")
    done = cli("gallery", *sources, "-o", "site", *SMALL, status=1)
    assert done.stderr.count("is in the way") == 6
    cli("gallery", "pond", "-o", "site", *SMALL)
    assert {k: v for k, v in contents("site/media").items() if "pond" not in k} == before
    cli("gallery", "blinker", "-o", "site", *SMALL, "--force")
    assert Path("site/media/blinker.png").read_bytes().startswith(b"\x89PNG")


def test_an_edited_file_is_neither_replaced_nor_removed():
    cli("gallery", "blinker", "-o", "site", *SMALL)
    edited = write(
        "site/media/blinker.yaml", Path("site/media/blinker.yaml").read_text() + "step: 2"
    )
    before = edited.read_bytes()
    assert "changed since" in cli("gallery", "blinker", "-o", "site", *SMALL, status=1).stderr
    cli("gallery", "block", "-o", "site", *SMALL)
    assert {path: path.read_bytes() for path in Path("site/media").glob("blinker.*")} == {
        edited: before
    }


def test_a_source_in_the_media_folder():
    mine = write("media/mine.yaml", "colony: blinker  # precious")
    for _ in range(2):
        assert (
            "mine.yaml is an input"
            in cli("gallery", "media", "-o", ".", *SMALL, "--force", status=1).stderr
        )
    assert contents("media") == {"mine.yaml": b"colony: blinker  # precious"}
    mine.unlink()
    cli("gallery", "blinker", "-o", ".", *SMALL)
    cli("gallery", write("other.yaml", "colony: media/blinker.rle"), "-o", ".", *SMALL)
    assert [path.name for path in Path("media").glob("blinker.*")] == ["blinker.rle"]


@pytest.mark.lowest
def test_a_gallery_never_reads_its_own_output():
    write("pats/row.rle", "3o!")
    for _ in range(3):
        cli("gallery", "pats", "-o", "pats", *SMALL)
        assert [item["name"] for item in items("pats")] == ["row"]


def test_an_edited_page_stops_the_build():
    cli("gallery", "blinker", "-o", "site", *SMALL)
    write("site/README.md", Path("site/README.md").read_text("utf-8") + "My own words.")
    before = contents("site")
    assert "README.md has been changed" in cli("gallery", "tub", "-o", "site", status=2).stderr
    assert contents("site") == before


def test_damage_is_noticed_and_mended():
    damages = {
        "block.json": lambda data: b"",
        "toad.rle": lambda data: b"",
        "pond.gif": lambda data: data[:-1],
        "beacon.png": lambda data: b"",
    }
    build = "gallery", *(Path(name).stem for name in damages), "-o", "site", *SMALL
    cli(*build)
    whole = contents("site")
    for name, damage in damages.items():
        write(f"site/media/{name}", damage(whole[f"media/{name}"]))
    assert "4 stale" in cli(*build, "--check", status=1).stderr
    cli(*build)
    assert contents("site") == whole


def test_a_gallery_that_has_lost_its_ledger_is_rebuilt_and_keeps_the_users_edits():
    build = "gallery", "blinker", "-o", "site", *SMALL
    cli(*build)
    whole = contents("site")
    cli(*build)
    write("site/lifegen.digests", bytes(range(256)))
    cli(*build)
    assert contents("site") == whole
    Path("site/lifegen.digests").unlink()
    edited = write("site/media/blinker.yaml", "colony: block")
    assert "use --force" in cli(*build, status=2).stderr
    assert edited.read_text() == "colony: block"


def test_a_file_that_is_cut_short_is_stale():
    names = [f"a.{s}" for s in ("gif", "mp4", "webm", "webp", "apng", "png", "svg", "pdf")]
    render = "render", "glider", *SMALL, *(word for name in names for word in ("-o", name))
    cli(*render)
    cli(*render, "--check")
    whole = contents(".")
    for lost in (3, 100):
        for name, data in whole.items():
            write(name, data[:-lost])
        assert cli(*render, "--check", status=1).stderr.count("is stale") == len(names)


def test_no_command_writes_over_its_input():
    lifegen.render("glider", "logo1.png", size=16)
    write("row.rle", "3o!")
    write("a.yaml", "colony: block\noutput: {path: logo1.png}")
    write("b.yaml", "colony: logo1.png\noutput: {path: b.png, size: 16}")
    before = contents(".")
    for command in [
        ("render", "logo1.png", "-o", "./logo1.png"),
        ("render", "logo1.png", "-o", "logo%d.png"),
        ("evolve", "row.rle", "-n", 1, "-o", Path("row.rle").resolve()),
        ("validate", "b.yaml", "--set", "output.path=logo1.png"),
    ]:
        assert "is an input" in cli(*command, status=2).stderr
    assert "is an input" in cli("render", "a.yaml", "b.yaml", status=1).stderr
    with pytest.raises(LifegenError, match="is an input"):
        lifegen.render("logo1.png", "logo1.png")
    assert before.items() <= contents(".").items()


@needs_posix
def test_a_file_keeps_its_mode():
    write("a.gif", "private").chmod(0o600)
    lifegen.render("blinker", "a.gif", size=16)
    assert stat.S_IMODE(Path("a.gif").stat().st_mode) == 0o600


def test_a_file_held_open_does_not_cost_the_render(monkeypatch):
    def locked(draft, path):
        raise PermissionError(13, "Access is denied")

    write("a.gif", "earlier")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(LifegenError, match=r"The new file is .*a-new\.gif"):
        lifegen.render("blinker", "a.gif", size=16)
    assert {name: data[:3] for name, data in contents(".").items()} == {
        "a.gif": b"ear",
        "a-new.gif": b"GIF",
    }
