"""Users' text stays text: in file names, in the terminal and in what lifegen writes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import lifegen
from tests.gallery.helpers import SMALL, build, cli_here
from tests.helpers import ENVIRONMENT, LIFEGEN, cli, files_under, needs_posix, write


@needs_posix
def test_no_escape_code_reaches_the_terminal():
    good = write("in/a\x1b[2J.rle", "#N \x1b]0;title\x07\x9b\n3o!")
    bad = write("in/b\x1b[2J.rle", "x = 1\n?")
    runs = [
        cli("render", good, *SMALL),
        cli("render", bad, status=2),
        cli_here("render", "in", *SMALL, "--force", status=1),
        cli("validate", "in", status=2),
        cli("info", good, bad, status=2),
    ]
    for done in runs:
        assert "\\x1b[2J" in done.stdout + done.stderr
        assert not set("\x1b\x07\x9b") & set(done.stdout + done.stderr)


@pytest.mark.parametrize(
    ("source", "path", "written"),
    [
        ("a.rle", "35%density.png", ["35%density.png"]),
        ("a.rle", "my%data.svg", ["my%data.svg"]),
        ("100%d.rle", "out/", ["out/100%d.png"]),
        ("%04d.rle", "out/", ["out/%04d.png"]),
        ("a.rle", "%04d.png", ["0000.png", "0001.png"]),
        ("a.rle", "35%density-%d.png", ["35%density-0.png", "35%density-1.png"]),
    ],
)
def test_only_a_typed_frame_number_makes_a_sequence(source, path, written):
    lifegen.render(write(source, "3o!"), path, size=16, format="png")
    assert set(files_under()) == {source, *written}


def test_the_home_folder(monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path("home").resolve()))
    lifegen.write_pattern([(1, 2)], "~/a.rle")
    assert (files_under(), list(lifegen.read_pattern("~/a.rle"))) == (["home/a.rle"], [(1, 2)])


@pytest.mark.skipif(sys.platform != "linux", reason="needs any bytes in a file's name")
def test_odd_names_in_a_gallery():
    write(os.fsdecode(b"in/caf\xe9.rle"), "3o!")
    write("in/odd.yaml", 'colony: block\nname: "one\\rtwo\\r\\nthree"')
    build("in")
    build("in", "--check")
    names = {lifegen.load_config(path).name for path in Path("site/media").glob("*.yaml")}
    assert names == {"café", "one\rtwo\r\nthree"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    "command", [["info", "block"], ["evolve", "block", "-n", "1"], ["patterns"]]
)
@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left on device"), (">&-", "it is closed")]
)
def test_standard_output_that_cannot_be_written(command, redirection, cause):
    shell = ["sh", "-c", f'"$@" {redirection}', "sh", *LIFEGEN, *command]
    done = subprocess.run(shell, env=ENVIRONMENT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (
        1,
        f"error: cannot write to standard output: {cause}\n",
    )


@needs_posix
def test_a_long_wait_shows_progress_in_a_terminal():
    import pty

    ours, theirs = pty.openpty()
    endless = ["info", "glider", "--set", "rule=B3/S23:T0,50", "--at", "1e12"]
    terminal = ENVIRONMENT | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen([*LIFEGEN, *endless], env=terminal, stderr=theirs) as process:
        os.close(theirs)
        seen = b""
        while b"/1000000000000" not in seen and len(seen) < 50_000:
            seen += os.read(ours, 4096)
        process.kill()
    os.close(ours)
    assert b"/1000000000000" in seen


@needs_posix
def test_a_folder_under_a_quoted_tilde_is_a_folder(monkeypatch):
    write("home/patterns/row.rle", "3o!")
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    assert "is a folder" in cli_here("preview", "~/patterns", "--no-browser", status=2).stderr
    cli_here("render", "~/patterns", *SMALL)
    assert files_under("output") == ["row.mp4"]
