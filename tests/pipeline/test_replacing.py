"""One rule says which files a render may replace, in a command, in a batch and from Python."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifegen
from lifegen import LifegenError
from lifegen.base.ledger import Ledger, digest_of
from lifegen.config.targets import targets_of
from lifegen.pipeline.outputs import Guard
from lifegen.pipeline.steps import produce_outputs
from tests.gallery.helpers import cli_here, contents
from tests.helpers import files_under, needs_posix, stored_frames, write

FILM = """\
output: {path: [film.srt, film.vtt, film.csv], size: 16}
scenes:
  - {colony: blinker, generations: 4, duration: 2, says: Hello}
  - {duration: 1, speed: 0}
"""


def config_for(path, **output):
    return {"colony": "glider", "generations": 3, "output": {"path": path, "size": 16, **output}}


def test_a_round_of_editing_needs_no_force_and_leaves_no_other_files():
    for words in ("Hello", "Goodbye"):
        cli_here("render", write("film.yaml", FILM.replace("Hello", words)))
        assert words in Path("film.srt").read_text()
    cli_here("render", write("film.yaml", FILM), "block", "--set", "output.size=16")
    lifegen.render(write("film.yaml", FILM.replace("blinker", "toad")))
    assert files_under() == ["film.csv", "film.srt", "film.vtt", "film.yaml", "output/block.mp4"]


def test_corrected_subtitles_are_kept():
    cli_here("render", write("film.yaml", FILM))
    write("film.srt", Path("film.srt").read_text().replace("Hello", "Hullo"))
    before = contents(".")
    message = cli_here("render", "film.yaml", status=2).stderr
    assert all(words in message for words in ("film.srt has", "--force", "`output.subtitles`"))
    with pytest.raises(LifegenError, match="force=True"):
        lifegen.render("film.yaml")
    assert contents(".") == before
    cli_here("render", "film.yaml", "--force")
    assert "Hello" in Path("film.srt").read_text()


@pytest.mark.parametrize(
    ("mine", "config"),
    [
        ("film.csv", config_for("film.csv")),
        ("film.gif", config_for("film.gif")),
        ("film.gif", config_for("film", format="gif")),
        ("film-dark.gif", config_for("film.gif", dark=True)),
        ("f0.png", config_for("f%d.png")),
        ("f2.png", config_for("f%d.png")),
    ],
)
def test_a_file_of_the_users_stops_the_render_before_it_draws(mine, config):
    write(mine, "mine")
    loaded = lifegen.load_config(config)
    drawn = []
    with pytest.raises(LifegenError, match=f"{mine} is in the way"):
        produce_outputs(loaded, targets_of(loaded), lambda *step: drawn.append(step), Guard())
    with pytest.raises(LifegenError, match="is in the way"):
        lifegen.render(config)
    assert (drawn, contents(".")) == ([], {mine: b"mine"})
    lifegen.render(config, force=True)
    assert Path(mine).read_bytes() != b"mine"


@pytest.mark.parametrize(
    "typed",
    [("-o", "a.gif"), ("--set", "output.path=a.gif"), ("--set", "output={path: [./a.gif]}")],
)
def test_a_typed_path_is_overwritten_but_not_its_twin(typed):
    write("a.gif", "mine")
    write("a-dark.gif", "mine")
    command = "render", "blinker", "--set", "output.size=16", *typed
    assert "a-dark.gif is in" in cli_here(*command, "--set", "output.dark=true", status=2).stderr
    cli_here(*command)
    assert len(list(stored_frames("a.gif"))) == 2


def test_a_path_in_a_call_is_overwritten_but_not_a_name_that_lifegen_makes_up():
    for name in ("a.csv", "out/blinker.mp4", "0.png"):
        write(name, "mine")
    lifegen.render("blinker", "a.csv")
    assert Path("a.csv").read_text().startswith("generation")
    for path in ("out/", "%d.png"):
        with pytest.raises(LifegenError, match="is in the way"):
            lifegen.render("blinker", path, size=16)


def test_in_a_batch_only_that_source_fails():
    write("out/block.mp4", "mine")
    command = "render", "block", "tub", "-o", "out/", "--set", "output.size=16"
    assert "1 rendered, 0 unchanged, 1 failed" in cli_here(*command, status=1).stderr
    assert Path("out/block.mp4").read_text() == "mine"


def test_a_file_that_is_saved_during_the_render_is_kept():
    config = lifegen.load_config(config_for(["a.gif", "a.csv"]))
    with pytest.raises(LifegenError, match=r"a\.csv is in the way"):
        produce_outputs(config, targets_of(config), lambda *_: write("a.csv", "mine"), Guard())
    assert contents(".") == {"a.csv": b"mine"}


def test_text_in_a_fresh_clone_is_no_obstacle_and_can_then_be_replaced():
    lifegen.render(write("film.yaml", FILM), "original/film.srt")
    write("film.srt", Path("original/film.srt").read_bytes().replace(b"\n", b"\r\n"))
    assert "film.srt is up to date" in cli_here("render", "film.yaml").stderr
    lifegen.render(write("film.yaml", FILM.replace("Hello", "Goodbye")))
    assert "Goodbye" in Path("film.srt").read_text()


@pytest.mark.parametrize("trouble", ["missing", "damaged", "unwritable"])
def test_trouble_with_the_record_loses_nothing(trouble, monkeypatch):
    monkeypatch.setenv("LIFEGEN_CACHE_DIR", str(Path("cache").resolve()))
    if trouble == "unwritable":
        write("cache", "a file, where the folder would be")
    lifegen.render(write("film.yaml", FILM))
    if trouble == "missing":
        shutil.rmtree("cache")
    for record in Path("cache").glob("*/*"):
        record.write_bytes(bytes(range(256)))
    with pytest.raises(LifegenError, match="cannot show that it wrote it"):
        lifegen.render(write("film.yaml", FILM.replace("Hello", "Goodbye")))
    assert "Hello" in Path("film.srt").read_text()
    lifegen.render(write("film.yaml", FILM))


@settings(max_examples=40)
@given(name=st.text(min_size=1).filter(lambda name: not set(name) & set("/\\:.")), junk=st.binary())
def test_a_ledger_keeps_any_name_after_any_damage(name, junk):
    file = write("ledger", junk)
    ledger = Ledger(Path(), file)
    ledger.add(Path(name + "!"), digest_of(b""))
    ledger.save()
    assert Ledger(Path(), file).lists(Path(name + "!"))


def test_a_read_only_file_is_never_replaced():
    names = ["a.gif", "a.rle", "1.png"]
    for name in names:
        write(name, "mine").chmod(0o444)
    for command in [
        ("render", "blinker", "-o", "a.gif", "--force"),
        ("render", "blinker", "-o", "%d.png", "--force"),
        ("evolve", "blinker", "-n", 1, "-o", "a.rle"),
    ]:
        assert "is read-only" in cli_here(*command, status=1).stderr
    with pytest.raises(LifegenError, match="is read-only"):
        lifegen.write_pattern(lifegen.pattern("block"), "a.rle")
    assert contents(".") == dict.fromkeys(names, b"mine")


def test_a_folder_is_never_replaced():
    write("a.gif/notes.txt", "mine")
    with pytest.raises(LifegenError, match="it is a folder"):
        lifegen.render("blinker", "a.gif", force=True)
    assert contents(".") == {"a.gif/notes.txt": b"mine"}


@needs_posix
def test_a_link_does_not_lead_a_render_over_a_file_of_the_users():
    Path("a.gif").symlink_to(write("thesis.tex", "mine"))
    with pytest.raises(LifegenError, match="is in the way"):
        lifegen.render(config_for("a.gif"))
    assert Path("thesis.tex").read_text() == "mine"


def test_a_sequence_deletes_only_the_end_of_the_sequence_that_it_replaces():
    for number in (1, 2, 3):
        lifegen.render("glider", f"{number}.png", size=16)
    write("2024.png", "mine")
    stills = contents(".")
    lifegen.render("block", "%d.png", size=16, generations=1)
    assert stills.items() < contents(".").items()

    lifegen.render("glider", "f/%d.png", size=16, generations=4)
    lifegen.render("glider", "f/4.png", size=16)
    lifegen.render("toad", "f/%d.png", size=16, generations=2)
    assert files_under("f") == ["0.png", "1.png", "4.png"]


@pytest.mark.parametrize("source", [("glider",), ("film.yaml", "--scene", 2)])
def test_subtitles_without_cues_are_an_error(source):
    write("film.yaml", FILM)
    write("x.srt", "mine")
    done = cli_here("render", *source, "-o", "x.gif", "-o", "x.srt", status=2)
    assert "no subtitles to write to x.srt" in done.stderr
    assert contents(".") == {"film.yaml": FILM.encode(), "x.srt": b"mine"}


def test_a_child_config_inherits_the_folder_and_the_formats_but_not_the_name():
    base = config_for(["out/film.gif", "out/film.csv", "frames/f%02d.png", "videos/"])
    write("configs/base.yaml", str(base))
    child = write("child.yaml", "{extends: configs/base.yaml, generations: 1}")
    assert [path.as_posix() for path in lifegen.render(child).paths] == [
        *("out/child.gif", "out/child.csv", "frames/child-00.png", "videos/child.mp4")
    ]
    own = write("own.yaml", "{extends: child.yaml, output: {path: mine.csv}}")
    assert lifegen.render(own).paths == [Path("mine.csv")]


def test_one_scene_never_takes_the_name_of_the_film():
    film = {"scenes": [{"colony": "block", "duration": 1}], "output": {"path": "film.csv"}}
    assert lifegen.render(film, scene=1).paths == [Path("film-scene-1.csv")]
    assert lifegen.render(film, "typed.csv", scene=1).paths == [Path("typed.csv")]


@pytest.mark.parametrize("name", ["%04d.gif", "%d.mp4", "a%02d.webp", "%d.apng", "%d.mov", "%04d"])
def test_only_png_can_be_a_numbered_sequence(name):
    with pytest.raises(LifegenError, match="only PNG can be"):
        lifegen.render("glider", name)
    assert files_under() == []


@pytest.mark.parametrize("level", ["%s", "scenes: [{%s, generations: 2}]", "panels: [{%s}]"])
def test_a_false_claim_fails_a_check_of_a_table(level):
    config = "{output: {path: a.csv}, " + level % "colony: blinker, expect: {period: %d}" + "}"
    cli_here("render", write("a.yaml", config % 2))
    cli_here("render", "a.yaml", "--check")
    cli_here("render", write("a.yaml", config % 3), "--check", status=1)
    assert "expect.period is 3" in cli_here("render", "a.yaml", status=1).stderr


def test_a_picture_with_an_earlier_mark_is_lifegens_but_fails_a_check():
    write("a.gif", "GIF89a lifegen:3dab79f2ff601742f0c4261eeb9b2846\0;")
    config = write("a.yaml", str(config_for("a.gif")))
    done = cli_here("render", config, "--check", status=1)
    assert "a.gif is from an earlier lifegen; render it once more" in done.stderr
    cli_here("render", config)
    cli_here("render", config, "--check")


@pytest.mark.parametrize(("path", "child"), [("out/lesson.png", "lesson"), ("out/", "film")])
def test_a_config_that_has_the_name_of_its_bases_output_does_not_write_over_it(path, child):
    write("film.yaml", f"colony: block\noutput: {{path: {path}, format: png, size: 32}}")
    config = write(f"other/{child}.yaml", "extends: ../film.yaml\ncolony: toad")
    with pytest.raises(lifegen.LifegenError, match="would write over the output of"):
        lifegen.render(config)
    assert lifegen.render(config, "mine.png").paths
