"""Nothing of the user's is lost, and nothing damaged passes for up to date."""

import stat
from pathlib import Path

import pytest

import lifegen
from lifegen import LifegenError
from tests.gallery.helpers import SMALL, build, cli_here, contents, items
from tests.helpers import needs_posix, write


def test_a_gallery_keeps_every_file_that_is_in_its_way():
    sources = ["blinker", "block", "toad", "beacon", "boat", "tub"]
    for source, suffix in zip(sources, ["png", "gif", "mp4", "rle", "yaml", "json"], strict=True):
        write(f"site/media/{source}.{suffix}", "# lifegen: MINE")
    before = contents("site/media")
    done = build(*sources, status=1)
    assert done.stderr.count("is in the way") == 6
    build("pond")
    assert {k: v for k, v in contents("site/media").items() if "pond" not in k} == before
    build("blinker", "--force")
    assert Path("site/media/blinker.png").read_bytes().startswith(b"\x89PNG")


def test_an_edited_file_is_neither_replaced_nor_removed():
    build("blinker")
    edited = write(
        "site/media/blinker.yaml", Path("site/media/blinker.yaml").read_text() + "step: 2"
    )
    before = edited.read_bytes()
    assert "changed since" in build("blinker", status=1).stderr
    build("block")
    assert {path: path.read_bytes() for path in Path("site/media").glob("blinker.*")} == {
        edited: before
    }


def test_a_source_in_the_media_folder():
    mine = write("media/mine.yaml", "colony: blinker  # precious")
    for _ in range(2):
        assert (
            "mine.yaml is an input"
            in cli_here("gallery", "media", "-o", ".", *SMALL, "--force", status=1).stderr
        )
    assert contents("media") == {"mine.yaml": b"colony: blinker  # precious"}
    mine.unlink()
    cli_here("gallery", "blinker", "-o", ".", *SMALL)
    cli_here("gallery", write("other.yaml", "colony: media/blinker.rle"), "-o", ".", *SMALL)
    assert [path.name for path in Path("media").glob("blinker.*")] == ["blinker.rle"]


@pytest.mark.lowest
def test_a_gallery_never_reads_its_own_output():
    write("pats/row.rle", "3o!")
    for _ in range(3):
        cli_here("gallery", "pats", "-o", "pats", *SMALL)
        assert [item["name"] for item in items("pats")] == ["row"]


def test_a_gallery_does_not_write_over_someone_elses_page():
    write("site/README.md", "# Mine")
    assert "is in the way" in build("block", status=2).stderr
    assert contents("site") == {"README.md": b"# Mine"}


def test_a_gallery_needs_a_folder():
    write("site", "mine")
    assert "site is a file" in build("block", status=2).stderr


def test_two_rule_files_cannot_share_a_name():
    for folder, births in (("a", "0,1,0,0,0,1"), ("b", "0,1,1,0,0,1")):
        table = f"n_states:2\nneighborhood:vonNeumann\nsymmetries:none\n{births}\n"
        write(f"in/{folder}/Mine.rule", f"@RULE Mine\n@TABLE\n{table}")
        write(f"in/{folder}/{folder}.yaml", "{colony: block, rule: Mine.rule, generations: 1}")
    assert "another source has a different Mine.rule" in build("in", status=1).stderr
    assert Path("site/media/Mine.rule").read_bytes() == Path("in/a/Mine.rule").read_bytes()


def test_an_edited_page_stops_the_build():
    build("blinker")
    write("site/README.md", Path("site/README.md").read_text("utf-8") + "My own words.")
    before = contents("site")
    assert "README.md has been changed" in cli_here("gallery", "tub", "-o", "site", status=2).stderr
    assert contents("site") == before


def test_damage_is_noticed_and_mended():
    damages = {
        "block.json": lambda data: b"",
        "toad.rle": lambda data: b"",
        "pond.gif": lambda data: data[:-1],
        "beacon.png": lambda data: b"",
    }
    sources = [Path(name).stem for name in damages]
    build(*sources)
    whole = contents("site")
    for name, damage in damages.items():
        write(f"site/media/{name}", damage(whole[f"media/{name}"]))
    assert "4 stale" in build(*sources, "--check", status=1).stderr
    build(*sources)
    assert contents("site") == whole


def test_a_gallery_that_has_lost_its_ledger_is_rebuilt_and_keeps_the_users_edits():
    build("blinker")
    whole = contents("site")
    build("blinker")
    write("site/lifegen.digests", bytes(range(256)))
    build("blinker")
    assert contents("site") == whole
    Path("site/lifegen.digests").unlink()
    edited = write("site/media/blinker.yaml", "colony: block")
    assert "use --force" in build("blinker", status=2).stderr
    assert edited.read_text() == "colony: block"


def test_a_file_that_is_cut_short_is_stale():
    names = [f"a.{s}" for s in ("gif", "mp4", "webm", "webp", "apng", "png", "svg", "pdf")]
    render = "render", "glider", *SMALL, *(word for name in names for word in ("-o", name))
    cli_here(*render)
    cli_here(*render, "--check")
    whole = contents(".")
    for lost in (3, 100):
        for name, data in whole.items():
            write(name, data[:-lost])
        assert cli_here(*render, "--check", status=1).stderr.count("is stale") == len(names)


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
        assert "is an input" in cli_here(*command, status=2).stderr
    assert "is an input" in cli_here("render", "a.yaml", "b.yaml", status=1).stderr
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
