import os
import sys
import threading
import time
from pathlib import Path

import pytest

from tests.helpers import cells_in, cli, files_under, played, start_cli, write
from tests.sound import write_tones

CONFIG = """\
colony: a.cells
generations: 1
plot_range: [[-0.5, 3.5], [-3.5, 0.5]]
output: {path: a.gif, size: 16, fps: 25}
"""


def until_it_watches(process):
    said = ""
    while not (line := process.stderr.readline()).startswith("watching"):
        assert line, said
        said += line
    return said


def drawn():
    return cells_in(next(played("a.gif")), 0, 0)


def test_each_save_is_rendered_and_a_mistake_does_not_end_the_watch():
    write("a.cells", "OO\n")
    with start_cli("render", write("a.yaml", CONFIG), "--watch") as process:
        until_it_watches(process)
        assert drawn() == {(0, 0), (1, 0)}
        write("saved", "OOO\n").replace("a.cells")  # as many editors save
        until_it_watches(process)
        assert drawn() == {(0, 0), (1, 0), (2, 0)}
        write("saved", CONFIG.replace("a.cells", "b.cells")).replace("a.yaml")
        assert "a.yaml:1:" in until_it_watches(process)
        write("saved", "O.O\n").replace("b.cells")
        until_it_watches(process)
        assert drawn() == {(0, 0), (2, 0)}
    assert sorted(path.name for path in Path().iterdir()) == [
        "a.cells",
        "a.gif",
        "a.yaml",
        "b.cells",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are any bytes")
def test_it_outlasts_a_name_that_is_not_utf_8_and_ends_with_sigterms_status():
    write("a.cells", "OO\n")
    with start_cli("render", write("a.yaml", CONFIG), "--watch") as process:
        until_it_watches(process)
        write(os.fsdecode(b"caf\xe9.txt"), "")
        write("saved", "OOO\n").replace("a.cells")
        until_it_watches(process)
        assert drawn() == {(0, 0), (1, 0), (2, 0)}
        process.terminate()
        assert process.wait(20) == 143


def test_recordings_and_subtitle_files_are_watched():
    def write_cue(words):
        write("saved", f"1\n00:00:00,000 --> 00:00:09,000\n{words}\n").replace("in.srt")

    write_tones("a.wav", (440, 1))
    write_cue("One")
    config = write("a.yaml", "scenes: [{card: A, voice: a.wav, says: in.srt}]")
    with start_cli("render", config, "-oa.srt", "--watch", "--set", "output.fps=10") as process:
        until_it_watches(process)
        write_cue("Two")
        until_it_watches(process)
        assert "00:00:01,500\nTwo" in Path("a.srt").read_text()
        write_tones("saved", (440, 2))
        Path("saved").replace("a.wav")
        until_it_watches(process)
        assert "00:00:02,500\nTwo" in Path("a.srt").read_text()


ENDLESS = {
    "frames": "colony: glider\ngenerations: 900000\nplot_range: 9\noutput: {path: slow/a.gif}",
    "card": "scenes: [{card: Wait, duration: 3600}, {colony: block, duration: 1}]\n"
    "output: {path: [slow/a.gif, slow/a.mp4], size: 1080p, fps: 50}",
    "generations": "colony: glider\nrule: B3/S23:T0,50\nstart: 1e12\noutput: {path: slow/a.gif}",
}


@pytest.mark.parametrize("work", ENDLESS)
def test_a_save_drops_the_render_in_progress(work):
    write("a.cells", "OO\n")
    with start_cli("render", write("a.yaml", ENDLESS[work]), "--watch") as process:
        deadline = threading.Timer(60, process.terminate)
        deadline.daemon = True
        deadline.start()
        # The output's folder is made once the config has been read.
        while process.poll() is None and not Path("slow").exists():
            time.sleep(0.02)
        write("saved", CONFIG).replace("a.yaml")
        assert "a.yaml has changed; starting again" in until_it_watches(process)
        deadline.cancel()
        assert drawn() == {(0, 0), (1, 0)}
        assert files_under() == ["a.cells", "a.gif", "a.yaml"]


def test_there_must_be_a_file_to_watch():
    assert "needs a config" in cli("render", "block", "-oa.png", "--watch", status=2).stderr
