import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import lifegen
from tests import oracle
from tests.gallery.helpers import cli_here
from tests.helpers import ENVIRONMENT, LIFEGEN, ROOT, cli, files_under, needs_posix, run, write

SMALL = ("--set", "output.size=40")


def imports(*arguments):
    return run(sys.executable, "-X", "importtime", "-m", "lifegen", *arguments).stderr


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_nothing_heavy(option):
    imported = imports(option)
    assert "typer" in imported
    assert "matplotlib" not in imported
    assert "numpy" not in imported


@pytest.mark.lowest
def test_render_prints_paths_and_says_what_it_chose():
    write("gun.rle", "x = 3, y = 1\n3o!")
    done = run(sys.executable, ROOT / "render.py", "gun.rle", "-o", "a.gif", "-o", "b.png", *SMALL)
    assert done.stdout.split() == ["a.gif", "b.png"]
    assert (
        done.stderr
        == "gun is a period 2 oscillator; looping generations 0–1, in 2 frames at 2.5 fps\n"
    )


def test_what_is_up_to_date_is_skipped_without_matplotlib():
    formats = "[gif, mp4, webm, webp, apng, png, svg, pdf]"
    write("row.rle", "3o!")
    settings = f"output: {{size: 40, path: [out/a, 'out/%d.png'], format: {formats}}}"
    write("c.yaml", f"colony: row.rle\nstyle: {{color: teal, colormap: magma}}\n{settings}")
    assert "missing" in cli_here("render", "c.yaml", "--check", status=1).stderr
    assert not Path("out").exists()
    assert len(cli_here("render", "c.yaml").stdout.split()) == 10
    first = {path: path.read_bytes() for path in Path("out").iterdir()}
    assert "matplotlib" not in imports("render", "c.yaml", "--check")
    assert len(cli_here("render", "c.yaml", "--force").stdout.split()) == 10
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == first
    Path("out/1.png").unlink()
    assert cli_here("render", "c.yaml").stdout.split() == [
        str(Path("out/0.png")),
        str(Path("out/1.png")),
    ]
    write("out/a.mp4", first[Path("out/a.mp4")][:-300])
    assert cli_here("render", "c.yaml").stdout.split() == [str(Path("out/a.mp4"))]
    write("row.rle", "4o!")
    assert "a.gif is stale" in cli_here("render", "c.yaml", "--check", status=1).stderr


@needs_posix
@pytest.mark.lowest
def test_a_terminal_gets_a_progress_bar():
    import pty

    ours, theirs = pty.openpty()
    command = [*LIFEGEN, "render", "acorn", "--set", "generations=50", *SMALL]
    with subprocess.Popen(command, env=ENVIRONMENT | {"TERM": "xterm"}, stderr=theirs) as process:
        os.close(theirs)
        data = b""
        with suppress(OSError):  # Linux's way to say that the other end has closed
            while chunk := os.read(ours, 4096):
                data += chunk
    shown = data.decode(errors="replace")
    assert process.returncode == 0
    assert "50/50" in shown
    assert "left" in shown


@pytest.mark.lowest
def test_info():
    assert json.loads(cli_here("info", "glider", "--json").stdout) == {
        "name": "Glider",
        "author": "Richard K. Guy, 1969",
        "rule": "B3/S23",
        "generation": 0,
        "population": 5,
        "bounds": [[0, 2], [-2, 0]],
        "kind": "spaceship",
        "period": 4,
        "displacement": [1, -1],
        "speed": "c/4 diagonal",
        "settles_at": 0,
        "heat": 4,
        **dict.fromkeys(["rotor", "stator", "volatility", "leaves"]),
    }
    later = json.loads(cli_here("info", "diehard", "--at", "130", "--json").stdout)
    assert (later["population"], later["bounds"], "kind" in later) == (0, None, False)


@pytest.mark.lowest
def test_evolve():
    colony = lifegen.parse_pattern(cli("evolve", ROOT / "configs/article.yaml", "-n", "100").stdout)
    assert set(colony) == oracle.run(oracle.ARTICLE, 100)


@pytest.mark.lowest
def test_new_writes_a_config_that_validates_and_is_never_overwritten():
    write("patterns/row.rle", "3o!")
    cli_here("new", "mine/c.yaml", "--colony", "patterns/row.rle")
    assert lifegen.load_config("mine/c.yaml").colony.population == 3
    assert "already exists" in cli_here("new", "mine/c.yaml", status=2).stderr


@pytest.mark.lowest
def test_validate_reports_every_source():
    write("a.yaml", "colony: glider\nstyle: {color: nope}")
    write("b.yaml", "colony: glider\nstep: 0")
    write("c.yaml", "colony: glider")
    done = cli_here("validate", ".", status=2)
    assert (done.stdout, done.stderr.count("error: ")) == ("c.yaml: ok\n", 2)


@pytest.mark.lowest
def test_lists():
    assert "Bill Gosper, 1970" in cli_here("patterns").stdout
    assert len(cli_here("themes").stdout.splitlines()) > 8
    assert "colony" in json.loads(cli_here("schema").stdout)["properties"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["render", "nothing.yaml"], 2, "no file"),
        (["render", "glider", "--set", "fps"], 2, "key.path=VALUE"),
        (["render", "glider", "block", "-o", "a.gif"], 2, "several sources"),
        (["render", "glider", "--set", "expect.period=5"], 1, "true value is 4"),
        (["render"], 2, "SOURCE"),
    ],
)
@pytest.mark.lowest
def test_exit_status(arguments, status, message):
    assert message in cli(*arguments, status=status).stderr
    assert files_under() == []


def test_debug_shows_the_traceback():
    assert "Traceback" in run(*LIFEGEN, "info", "nothing", "--debug", status=1).stderr


def test_the_first_compilation_is_announced_and_cached():
    environment = ENVIRONMENT | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    command = "info", "glider", "--at", "8", "--set", "engine=hashlife"
    assert "compiling" in cli(*command, env=environment).stderr
    assert cli(*command, env=environment).stderr == ""
