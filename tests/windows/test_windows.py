"""What differs on Windows, and the main jobs that start other programs there.

On Linux, `.ci/windows` runs these under Wine.
"""

import json
import os
import subprocess
import sys
import tempfile
import wave
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

import lifegen
from tests.helpers import ENVIRONMENT, LIFEGEN, ROOT, cli, files_under, run, seconds_of, write

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

SMALL = ("--set", "output.size=48")
FILM = """\
output: {size: [64, 48], audio: tone.wav}
scenes:
  - {card: Hello, duration: 1}
  - {name: Жизнь, colony: glider, duration: 1}
"""


@pytest.fixture
def other_drive():
    """An empty folder on another drive than the current folder's."""
    if ROOT.drive == Path.cwd().drive:
        pytest.skip("needs the checkout and the temporary folder on different drives")
    with tempfile.TemporaryDirectory(dir=ROOT / "output") as folder:
        yield Path(folder)


def test_a_film_has_its_sound():
    samples = 9000 * np.sin(np.arange(16000) * 2 * np.pi * 440 / 8000)
    with wave.open("tone.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    cli("render", write("film.yaml", FILM), "-o", "фильм.mp4")
    run(imageio_ffmpeg.get_ffmpeg_exe(), "-i", "фильм.mp4", "-ar", 8000, "-f", "s16le", "heard")
    first_second = np.fromfile("heard", "<i2")[:8000]
    assert np.abs(np.fft.rfft(first_second)).argmax() == 440
    assert seconds_of("фильм.mp4") == 2


def test_two_workers_build_a_gallery():
    cli("gallery", "glider", "toad", write("row.rle", "3o!"), "-o", "site", "-j", 2, *SMALL)
    items = json.loads(Path("site/gallery.json").read_bytes())["items"]
    statuses = {item["source"]: item["status"] for item in items}
    assert statuses == dict.fromkeys(["glider", "toad", "row.rle"], "rendered")
    assert seconds_of("site/media/toad.mp4") > 0


def test_dollar_signs_in_rle_are_kept():
    facts = json.loads(cli("info", "3o$$3o!", "--json").stdout)
    assert (facts["bounds"], facts["kind"]) == ([[0, 2], [-2, 0]], "dies")


def test_only_sources_have_their_wildcards_expanded():
    for name in ("a.rle", "b1.rle", "b[1].rle"):
        write(name, "3o!")
    assert cli("validate", "?.rle", "b[1].rle").stdout == "a.rle: ok\nb[1].rle: ok\n"
    write("name=wrong", "")
    assert json.loads(cli("info", "a*", "--json", "--set", "name=w*").stdout)["name"] == "w*"
    assert "*.rle matches 3 files" in cli("info", "*.rle", status=2).stderr


def test_redirected_output_is_utf_8():
    environment = {name: value for name, value in ENVIRONMENT.items() if name != "PYTHONUTF8"}
    command = "evolve", "block", "-n", 1, "-o", "Мир.rle"
    assert cli(*command, env=environment).stdout == "Мир.rle\n"
    assert "Нет.rle" in cli("info", "Нет.rle", env=environment, status=2).stderr


def test_a_new_config_names_a_pattern_on_another_drive(other_drive):
    pattern = write("row.rle", "3o!")
    cli("new", other_drive / "a.yaml", "--colony", pattern)
    assert pattern.resolve().as_posix() in (other_drive / "a.yaml").read_text("utf-8")
    assert len(lifegen.load_config(other_drive / "a.yaml").colony) == 3


def test_sphinx_builds_onto_another_drive(other_drive):
    write("docs/conf.py", 'extensions = ["lifegen.sphinx"]')
    included = write(other_drive / "part.txt", ".. lifegen:: block\n\n   output: {size: 48}\n")
    write("docs/index.rst", f"Title\n=====\n\n.. include:: {included.as_posix()}\n")
    run(sys.executable, "-m", "sphinx", "-M", "latex", "docs", other_drive, "-W", "-q")
    assert len(list(other_drive.glob("latex/block-*.png"))) == 1


def test_outputs_that_differ_only_in_case_are_refused():
    done = cli("render", "block", "-o", "a.gif", "-o", "A.gif", status=2)
    assert "a.gif and A.gif are one file" in done.stderr
    assert files_under() == []


def test_a_draft_of_a_process_that_has_ended_is_removed():
    leave_draft = "from lifegen.base.writing import *; open(make_draft_name(), 'w')"
    run(sys.executable, "-c", leave_draft)
    assert len(files_under()) == 1
    cli("evolve", "block", "-n", 1, "-o", "a.rle")
    assert files_under() == ["a.rle"]


@pytest.mark.parametrize("sources", [["a.yaml"], ["a.yaml", "b.yaml"]], ids=["alone", "workers"])
def test_ctrl_c_stops_everything_and_leaves_nothing(sources):
    scratch = Path("scratch").resolve()
    scratch.mkdir()
    for source in sources:
        write(source, "scenes: [{card: Wait, duration: 3600}, {colony: block, duration: 1}]")
    command = [*LIFEGEN, "render", *sources, "-o", "out/"]
    # In a console of its own, the key does not reach pytest.
    done = run(
        sys.executable,
        Path(__file__).with_name("press_ctrl_c.py"),
        *command,
        creationflags=subprocess.CREATE_NEW_CONSOLE,
        env=ENVIRONMENT | {"TEMP": os.fspath(scratch), "TMP": os.fspath(scratch)},
        timeout=180,
    )
    assert (json.loads(done.stdout), done.stderr) == ({"status": 130, "still_running": []}, "")
    assert files_under() == sources
