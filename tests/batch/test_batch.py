import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import matplotlib
import numpy as np
import psutil
import pytest

import lifegen
from lifegen.base import limits
from lifegen.base.formats import FORMATS
from lifegen.batch.cluster import run_on_cluster
from lifegen.batch.jobs import Job
from lifegen.batch.pool import Allowance
from lifegen.config.schema.output import Target
from tests.helpers import ENVIRONMENT, cli, files_under, needs_posix, run, start_cli, write
from tests.sound import write_tones

SMALL = ("--set", "output.size=48")
ENDLESS = "colony: glider\ngenerations: 900000\nplot_range: 9"


def items(site="site"):
    return {
        item["source"]: item for item in json.loads(Path(site, "gallery.json").read_text())["items"]
    }


def statuses(site="site"):
    return {Path(source).name: item["status"] for source, item in items(site).items()}


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_under(folder)}


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def encoding_under(process):
    """The lifegen worker below this process, once it is at work on a video."""
    for child in psutil.Process(process.pid).children(recursive=True):
        if "libx264" in " ".join(child.as_dict(["cmdline"])["cmdline"] or []):
            return child.parent()
    return None


def test_a_bad_source_fails_alone_and_equal_stems_stay_apart():
    write("in/a/row.rle", "3o!")
    write("in/b/row.rle", "2o$2o!")
    write("in/b/row.cells", "OO\nO.")
    write("in/bad.rle", "x = 1, y = 1, rule = W111\no!")
    write("in/base.yaml", "output: {path: 'seq/%d.png'}")
    write("in/c.yaml", "extends: base.yaml\ncolony: blinker")
    write("in/d.yaml", "extends: c.yaml\noutput: {path: 'seq/c-%d.png'}")
    write("in/notes.txt", "Not a pattern.")
    done = cli("render", "in", *SMALL, status=1)
    assert files_under("output") == ["a-row-rle.mp4", "b-row-rle.mp4", "row-cells.mp4"]
    assert files_under("seq") == ["c-0.png", "c-1.png"]
    assert "bad.rle:1:22: unsupported rule" in done.stderr
    assert "already the output of" in done.stderr
    assert "4 rendered, 0 unchanged, 2 failed" in done.stderr
    assert "0 rendered, 4 unchanged" in cli("render", "in", *SMALL, status=1).stderr


def test_a_folder_as_the_output():
    cli(
        "render",
        "block",
        write("v1.2.rle", "3o!"),
        "-o",
        "a/",
        "--set",
        "output.format=gif",
        *SMALL,
    )
    assert files_under("a") == ["block.gif", "v1.2.gif"]


def test_a_gallery_is_incremental_and_removes_only_its_own_orphans():
    for name, text in {"row": "3o!", "block": "2o$2o!", "glider": "#O Guy\nbo$2bo$3o!"}.items():
        write(f"in/{name}.rle", text)
    build = "gallery", "in", "-o", "site", *SMALL
    cli(*build, "--check", status=1)
    assert not Path("site").exists()
    cli(*build)
    glider = items()["in/glider.rle"]
    assert (glider["kind"], glider["speed"], glider["author"]) == (
        "spaceship",
        "c/4 diagonal",
        "Guy",
    )
    assert glider["files"] == [f"media/glider.{s}" for s in ("png", "gif", "mp4", "rle", "yaml")]
    for copy in ("site/media/glider.rle", "site/media/glider.yaml"):
        assert lifegen.load_config(copy).colony == lifegen.read_pattern("in/glider.rle")
    assert (
        "matplotlib"
        not in run(sys.executable, "-X", "importtime", "-m", "lifegen", *build, "--check").stderr
    )

    write("in/row.rle", "4o!")
    Path("in/block.rle").unlink()
    write("site/media/block.gif", "the user's own")
    shutil.copy("site/media/glider.gif", "site/media/kept.gif")
    cli(*build, "--check", status=1)
    cli(*build)
    assert statuses() == {"glider.rle": "unchanged", "row.rle": "rendered"}
    assert items()[glider["source"]] == glider | {"status": "unchanged"}
    others = [name for name in files_under("site/media") if not name.startswith(("glider", "row"))]
    assert others == ["block.gif", "kept.gif"]


def test_a_gallery_does_not_write_over_someone_elses_page():
    write("site/README.md", "# Mine")
    assert "is in the way" in cli("gallery", "block", "-o", "site", status=2).stderr
    assert contents("site") == {"README.md": b"# Mine"}


def test_an_item_past_its_time_fails_alone():
    cli(
        "gallery",
        write("slow.yaml", ENDLESS),
        "block",
        "-o",
        "site",
        "--timeout",
        8,
        *SMALL,
        status=1,
    )
    assert statuses() == {"slow.yaml": "failed", "block": "rendered"}
    assert "--timeout" in items()["slow.yaml"]["error"]


def test_an_item_past_its_memory_fails_alone():
    write("big.yaml", "colony: acorn\ngenerations: 500\noutput: {size: [8000, 8000]}")
    cli("gallery", "big.yaml", "block", "-o", "site", "--memory", "450MB", "-j", 1, status=1)
    assert statuses() == {"big.yaml": "failed", "block": "rendered"}
    assert "--memory" in items()["big.yaml"]["error"]


def test_a_source_too_large_to_read_fails_alone():
    write("in/vast.rle", "60000000o!")
    write("in/row.rle", "3o!")
    cli("gallery", "in", "-o", "site", "--memory", "400MB", *SMALL, status=1)
    assert statuses() == {"vast.rle": "failed", "row.rle": "rendered"}
    assert "--memory" in items()["in/vast.rle"]["error"]


def have_stopped(processes):
    return all(p.as_dict(["status"])["status"] == "zombie" for p in processes if p.is_running())


@needs_posix
def test_a_killed_parent_takes_its_worker_and_encoder_with_it():
    with start_cli("gallery", write("slow.yaml", ENDLESS), "-o", "site", *SMALL) as build:
        worker = wait_for(lambda: encoding_under(build))
        family, scratch = [worker, *worker.children()], Path(worker.cmdline()[-1])
        assert scratch.is_dir()
        build.kill()
        wait_for(lambda: have_stopped(family), seconds=10)
    assert not scratch.exists()


@needs_posix
def test_a_killed_worker_fails_only_its_item():
    with start_cli(
        "gallery", write("slow.yaml", ENDLESS), "block", "-o", "site", "-j", 1, *SMALL
    ) as build:
        wait_for(lambda: encoding_under(build)).kill()
        assert build.wait(90) == 1
    assert statuses() == {"slow.yaml": "failed", "block": "rendered"}
    assert "killed" in items()["slow.yaml"]["error"]


@needs_posix
def test_an_interrupted_gallery_resumes():
    with start_cli(
        "gallery", "pulsar", write("slow.yaml", ENDLESS), "-o", "site", "-j", 2, *SMALL
    ) as build:
        wait_for(Path("site/media/pulsar.json").exists)
        worker = wait_for(lambda: encoding_under(build))
        build.send_signal(signal.SIGINT)
        assert build.wait(30) == 130
    assert not worker.is_running()
    assert all(name.startswith("media/pulsar.") for name in files_under("site"))
    cli("gallery", "pulsar", write("slow.yaml", "colony: block"), "-o", "site", *SMALL)
    assert statuses() == {"pulsar": "unchanged", "slow.yaml": "rendered"}


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def cluster():
    """A scheduler and two workers on loopback, in a folder where the sources cannot be seen."""
    address = free_address()
    Path("elsewhere").mkdir()

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
        process = subprocess.Popen(
            command, cwd="elsewhere", env=ENVIRONMENT, stderr=subprocess.DEVNULL
        )
        running.callback(kill_all, process)
        return process

    with ExitStack() as running:
        local = "--dashboard-address", "127.0.0.1:0"
        start("scheduler", "--host", address, *local)
        options = "--nthreads", "1", "--no-nanny", "--host", "127.0.0.1", *local
        workers = [start("worker", address, *options) for _ in range(2)]
        wait_for(
            lambda: socket.socket().connect_ex(("127.0.0.1", int(address.split(":")[-1]))) == 0
        )
        yield address, workers


def kill_all(process):
    if process.poll() is None:
        for member in [*psutil.Process(process.pid).children(recursive=True), process]:
            member.kill()
    process.wait()


@needs_posix
def test_dask_survives_a_lost_worker_and_writes_the_same_bytes_as_the_pool(cluster):
    address, workers = cluster
    write("in/theme.yaml", "color: teal\nfont: a.ttf\ncaption: Life")
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"), "in/a.ttf")
    write("in/row.rle", "10o!")
    for n in range(5):
        write(
            f"in/{n}.yaml",
            f"colony: row.rle\nstart: {n}\ngenerations: 300\nstyle: {{theme: theme.yaml}}",
        )
    write_tones("in/a.wav", (440, 0.5))
    write("in/a.srt", "1\n00:00:00,000 --> 00:00:00,500\nThe end\n")
    card = "{card: End, fade: 0.2, voice: a.wav, says: a.srt}"
    write("in/film.yaml", f"scenes: [{{colony: row.rle, generations: 9}}, {card}]")
    with start_cli("gallery", "in", "-o", "dask", "--scheduler", address, *SMALL) as build:
        kill_all(wait_for(lambda: next(filter(encoding_under, workers), None)))
        assert build.wait(120) == 0, build.stderr.read()
    for jobs in (1, 2):
        cli("gallery", "in", "-o", f"pool{jobs}", "-j", jobs, *SMALL)
    assert len(contents("dask")) == 3 + 7 * 6
    assert contents("dask") == contents("pool1") == contents("pool2")


@needs_posix
@pytest.mark.lowest
def test_ctrl_c_stops_the_job_on_its_dask_worker(cluster):
    address, workers = cluster
    slow = write("slow.yaml", ENDLESS)
    with start_cli("gallery", slow, "-o", "site", "--scheduler", address, *SMALL) as build:
        worker = wait_for(lambda: next(filter(None, map(encoding_under, workers)), None))
        family = [worker, *worker.children()]
        build.send_signal(signal.SIGINT)
        assert build.wait(30) == 130
    wait_for(lambda: have_stopped(family), seconds=10)


@needs_posix
def test_a_file_too_large_for_dask_fails_only_its_job(cluster, monkeypatch):
    address, _ = cluster
    np.save("run.npy", np.ones((2, 40, 40), bool))
    monkeypatch.setattr(limits, "DASK_FILE_BYTES", 1000)
    still = [Target(Path("a.png"), FORMATS["png"])]
    jobs = [Job(lifegen.load_config(source), still) for source in [*["run.npy"] * 9, "block"]]
    finished = run_on_cluster(jobs, address, Allowance(60, 10**9), Path.cwd())
    errors = {index: outcome.error for index, outcome, _ in finished}
    assert all("larger than the limit" in errors[index] for index in range(9))
    assert errors[9] is None


def test_an_unreachable_scheduler():
    address = free_address()
    done = cli("gallery", "block", "-o", "site", "--scheduler", address, status=1)
    assert f"cannot reach the Dask scheduler at {address}" in done.stderr
