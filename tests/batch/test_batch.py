import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import matplotlib
import numpy as np
import psutil
import pytest

import lifegen
from lifegen.base import limits
from lifegen.base.formats import FORMATS
from lifegen.batch.jobs import Job, outcome_of, run_job
from lifegen.config.schema.output import Target
from lifegen.workers.cluster import run_on_cluster
from lifegen.workers.pool import Allowance
from tests.gallery.helpers import SMALL, build, cli_here, contents, items
from tests.helpers import ENVIRONMENT, cli, files_under, needs_posix, start_cli, wait_for, write
from tests.sound import write_tones

ENDLESS = "colony: glider\ngenerations: 900000\nplot_range: 9"


def statuses():
    return {Path(item["source"]).name: item["status"] for item in items()}


def errors():
    return {Path(item["source"]).name: item["error"] for item in items()}


def encoding_under(process):
    """The lifegen worker below this process, once it is at work on a video."""
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):  # An encoder ends with its segment.
            if "libx264" in child.cmdline():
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
    assert "0 rendered, 4 unchanged" in cli_here("render", "in", *SMALL, status=1).stderr


def test_a_folder_as_the_output():
    cli_here("render", "block", write("v1.2.rle", "3o!"), "-o", "a/", "--set", "format=gif", *SMALL)
    assert files_under("a") == ["block.gif", "v1.2.gif"]


def test_an_item_past_its_time_fails():
    cli("gallery", write("slow.yaml", ENDLESS), "-o", "site", "--timeout", 1, *SMALL, status=1)
    assert "--timeout" in errors()["slow.yaml"]


def test_a_source_that_takes_too_much_memory_to_read_or_to_draw_fails_alone():
    write("in/vast.rle", "60000000o!")
    write("in/big.yaml", "colony: acorn\ngenerations: 500\noutput: {size: [8000, 8000]}")
    write("in/small.yaml", "colony: block\noutput: {size: 32}")
    cli("gallery", "in", "-o", "site", "--memory", "400MB", "-j", 1, status=1)
    assert statuses() == {"big.yaml": "failed", "small.yaml": "rendered", "vast.rle": "failed"}
    assert all("--memory" in errors()[name] for name in ("big.yaml", "vast.rle"))


def have_stopped(processes):
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


@needs_posix
def test_a_killed_parent_takes_its_worker_and_encoder_with_it():
    with start_cli("gallery", write("slow.yaml", ENDLESS), "-o", "site", *SMALL) as process:
        worker = wait_for(lambda: encoding_under(process))
        family, scratch = [worker, *worker.children()], Path(worker.cmdline()[-1])
        assert scratch.is_dir()
        process.kill()
        wait_for(lambda: have_stopped(family), seconds=10)
    assert not scratch.exists()


@needs_posix
def test_a_killed_worker_fails_only_its_item():
    with start_cli(
        "gallery", write("slow.yaml", ENDLESS), "block", "-o", "site", "-j", 1, *SMALL
    ) as process:
        wait_for(lambda: encoding_under(process)).kill()
        assert process.wait(90) == 1
    assert statuses() == {"slow.yaml": "failed", "block": "rendered"}
    assert "killed" in errors()["slow.yaml"]


@needs_posix
def test_an_interrupted_gallery_resumes():
    with start_cli(
        "gallery", "pulsar", write("slow.yaml", ENDLESS), "-o", "site", "-j", 2, *SMALL
    ) as process:
        wait_for(Path("site/media/pulsar.json").exists)
        worker = wait_for(lambda: encoding_under(process))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert not worker.is_running()
    assert all(name.startswith(("media/pulsar", "lifegen.")) for name in files_under("site"))
    build("pulsar", write("slow.yaml", "colony: block"))
    assert statuses() == {"pulsar": "unchanged", "slow.yaml": "rendered"}


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two workers on loopback, in a folder where the sources cannot be seen."""
    address = free_address()
    elsewhere = tmp_path_factory.mktemp("cluster")

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
        process = subprocess.Popen(
            command, cwd=elsewhere, env=ENVIRONMENT, stderr=subprocess.DEVNULL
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
            with suppress(psutil.Error):
                member.kill()
    process.wait()


@needs_posix
@pytest.mark.lowest
@pytest.mark.parametrize(("blow", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_dask_workers_private_task_state_still_shows_that_its_client_has_gone(
    cluster, blow, status
):
    """If this fails with a new Dask, see what has become of `worker.state.tasks`."""
    address, workers = cluster
    slow = write("slow.yaml", ENDLESS)
    with start_cli("gallery", slow, "-o", "site", "--scheduler", address, *SMALL) as process:

        def find_busy_worker():
            assert process.poll() is None, process.stderr.read()
            return next(filter(None, map(encoding_under, workers)), None)

        worker = wait_for(find_busy_worker)
        family = [worker, *worker.children()]
        process.send_signal(getattr(signal, blow))
        assert process.wait(30) == status
    wait_for(lambda: have_stopped(family), seconds=30)


@needs_posix
def test_a_file_too_large_for_dask_fails_only_its_job(cluster, monkeypatch):
    address, _ = cluster
    np.save("run.npy", np.ones((2, 40, 40), bool))
    monkeypatch.setattr(limits, "DASK_FILE_BYTES", 1000)
    still = [Target(Path("a.png"), FORMATS["png"])]
    jobs = [Job(lifegen.load_config(source), still) for source in [*["run.npy"] * 9, "block"]]
    tasks = [partial(run_job, job) for job in jobs]
    finished = run_on_cluster(tasks, address, Allowance(60, 10**9), Path.cwd())
    errors = {index: outcome_of(answer).error for index, answer, _ in finished}
    assert all("larger than the limit" in errors[index] for index in range(9))
    assert errors[9] is None


@needs_posix
def test_dask_draws_the_segments_of_one_video_and_writes_the_same_bytes(cluster):
    address, workers = cluster
    np.save("run.npy", np.random.default_rng(1).random((30, 9, 9)) < 0.3)
    write_tones("a.wav", (440, 0.5))
    scenes = "{colony: acorn, generations: 40}, {duration: 1, fade: 0.3}, {boards: run.npy}"
    write("a.yaml", f"output: {{size: [96, 54], audio: a.wav}}\nscenes: [{scenes}]")
    on_dask = "render", "a.yaml", "-o", "a.mp4", "-o", "a.webm", "--scheduler", address

    def count_encoders_seconds():
        children = (child for each in workers for child in psutil.Process(each.pid).children())
        return sum(child.cpu_times().children_user for child in children)

    before = count_encoders_seconds()
    cli(*on_dask)
    assert count_encoders_seconds() > before
    assert "6 of 6 segments" in cli("render", "a.yaml", "-o", "b.mp4", "-o", "b.webm").stderr
    cli("render", "a.yaml", "-o", "c.mp4", "-o", "c.webm", "--force")
    for suffix in ("mp4", "webm"):
        assert len({Path(f"{stem}.{suffix}").read_bytes() for stem in "abc"}) == 1


# This leaves the cluster with one worker, so it comes last.
@needs_posix
def test_dask_survives_a_lost_worker_and_writes_the_same_bytes_as_the_pool(cluster):
    address, workers = cluster
    write("in/theme.yaml", "color: teal\nfont: a.ttf\ncaption: Life")
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"), "in/a.ttf")
    write("in/row.rle", "10o!")
    for n in range(3):
        write(
            f"in/{n}.yaml",
            f"colony: row.rle\nstart: {n}\ngenerations: 300\nstyle: {{theme: theme.yaml}}",
        )
    write_tones("in/a.wav", (440, 0.5))
    write("in/a.srt", "1\n00:00:00,000 --> 00:00:00,500\nThe end\n")
    card = "{card: End, fade: 0.2, voice: a.wav, says: a.srt}"
    write("in/log.csv", "t\n" + "\n".join(map(str, range(9))))
    first = "{colony: row.rle, generations: 9, series: log.csv, style: {caption: '{t}'}}"
    write("in/film.yaml", f"scenes: [{first}, {card}]")
    with start_cli("gallery", "in", "-o", "dask", "--scheduler", address, *SMALL) as process:
        kill_all(wait_for(lambda: next(filter(encoding_under, workers), None)))
        assert process.wait(120) == 0, process.stderr.read()
    build("in")
    assert len(contents("dask")) == 4 + 5 * 6
    assert contents("dask") == contents("site")


def test_a_scheduler_that_cannot_be_reached_or_is_no_address():
    address = free_address()
    done = build("block", "--scheduler", address, status=1)
    assert f"cannot reach the Dask scheduler at {address}" in done.stderr
    assert "is not an address" in build("block", "--scheduler", "x://y://z", status=2).stderr
