"""Whatever stops a render, the earlier file survives and nothing is left behind."""

import gzip
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.helpers import ENVIRONMENT, cli, files_under, needs_posix, run, start_cli, write

pytestmark = needs_posix
LONG = "--set", "generations=200000", "--set", "plot_range=30", "--set", "output.size=200"


def cli_under(limit, amount, *arguments, **options):
    return run(sys.executable, "-m", "tests.cli.limited", limit, amount, *arguments, **options)


def encoder_of(process):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):  # It may have just ended.
                if "libx264" in child.cmdline() and len(files_under()) > 1:
                    return child
        time.sleep(0.02)
    raise AssertionError("the encoder never started")


@pytest.mark.parametrize(
    ("victim", "blow", "status"),
    [
        ("lifegen", "SIGINT", 130),
        ("lifegen", "SIGTERM", 143),
        ("lifegen", "SIGHUP", 129),
        ("ffmpeg", "SIGKILL", 1),
    ],
)
def test_a_signal(victim, blow, status):
    write("a.mp4", "earlier")
    with start_cli("render", "glider", "-o", "a.mp4", "-o", "b.gif", *LONG) as process:
        encoder = encoder_of(process)
        (encoder if victim == "ffmpeg" else process).send_signal(getattr(signal, blow))
        assert process.wait(30) == status
        assert "Traceback" not in process.stderr.read()
    assert (files_under(), Path("a.mp4").read_text()) == (["a.mp4"], "earlier")
    assert not encoder.is_running()


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.webp", "a.apng", "a.svg"])
def test_no_room_on_the_disk(name):
    write(name, "earlier")
    render = "render", "gosper-gun", "-o", name, "--set", "output.size=300"
    done = cli_under("RLIMIT_FSIZE", 2000, *render, status=1)
    assert f"cannot write {name}" in done.stderr
    assert (files_under(), Path(name).read_text()) == ([name], "earlier")


@pytest.mark.parametrize("room", [10, 2000])
def test_no_room_for_a_gif_that_a_second_process_compresses(room):
    long = "--set", "generations=400", "--set", "output.size=[720, 720]"
    write("a.gif", "earlier")
    no_bytecode = ENVIRONMENT | {"PYTHONDONTWRITEBYTECODE": "1"}
    render = "render", "gosper-gun", "-o", "a.gif", *long
    done = cli_under("RLIMIT_FSIZE", room, *render, status=1, env=no_bytecode)
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: cannot write a.gif: ")
    assert line.endswith((". File too large", "a.gif: File too large"))
    assert (files_under(), Path("a.gif").read_text()) == (["a.gif"], "earlier")


def test_the_next_render_removes_a_killed_renders_draft_but_not_a_running_ones():
    with start_cli("render", "glider", "-o", "a.mp4", "-o", "b.mp4", *LONG) as process:
        encoder_of(process)
        drafts = set(Path().iterdir())
        cli("render", "block", "-o", "a.mp4")
        assert set(Path().iterdir()) == {*drafts, Path("a.mp4")}
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        process.wait()
    psutil.wait_procs(family, timeout=30)
    assert set(Path().iterdir()) == {*drafts, Path("a.mp4")}
    cli("render", "blinker", "-o", "a.mp4")
    assert files_under() == ["a.mp4"]


def test_a_draft_whose_owner_cannot_be_seen_is_removed_after_a_day():
    from_another_machine = ".lifegen-00000000-999999999-{}.part"
    recent = [from_another_machine.format("a" * 12)]
    old = [from_another_machine.format("b" * 12)]
    not_a_draft = ".lifegen-notes.part"
    for name in recent:
        write(name, "")
    for name in [*old, not_a_draft]:
        os.utime(write(name, ""), (0, time.time() - 25 * 3600))
    cli("evolve", "block", "-n", 1, "-o", "a.rle")
    assert files_under() == [*recent, not_a_draft, "a.rle"]


def bomb():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["a0: &a0 [1]", *levels])


TOO_MUCH = {
    "picture": (lambda: "colony: glider\noutput: {size: 100000}", "8,192"),
    "frames": (lambda: "colony: glider\ngenerations: 1e12", "frames"),
    "config": (lambda: "colony: glider\n#" + "x" * 5_000_000, "4 MB"),
    "nesting": (lambda: "colony: " + "[" * 100_000, "nesting"),
    "aliases": (bomb, "aliases"),
    "gunzip": (lambda: "colony: big.gz", "128 MB"),
    "run": (lambda: "colony: 99999999999o!", "too many"),
    "soup": (lambda: "colony: {soup: {size: [1e6, 1e6]}}", "area"),
    "coordinates": (lambda: "colony: [[1e30, 0]]", r"1e+18"),
    "joined": (lambda: "colony:" + "\n  - 50000000o!" * 12, "too many"),
    "soups": (lambda: "colony:" + "\n  - soup: {size: 11000}" * 12, "too many"),
    "video": (
        lambda: "colony: glider\noutput: {hold: 3600, fps: 240, loop: 1000}",
        "c.yaml:2: with `hold`",
    ),
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_each_limit_refuses_under_a_memory_cap(limit):
    text, message = TOO_MUCH[limit]
    if limit == "gunzip":
        write("big.gz", gzip.compress(b"b" * 10**7) * 500)
    done = cli_under("RLIMIT_AS", 4 * 2**30, "render", write("c.yaml", text()), status=2)
    assert message in done.stderr


def test_a_signal_that_lands_in_a_finaliser_still_stops_the_command():
    program = """
import signal, time
from lifegen.cli import main, reference

class Unlucky:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

def work():
    Unlucky()
    for _ in range(600):
        time.sleep(0.1)

reference.themes = work
main("themes")
"""
    assert run(sys.executable, "-c", program, status=143).stderr == ""


@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 143), ("SIGINT", 130)])
def test_a_signal_while_numba_compiles_ends_the_command_in_silence(name, status):
    # LLVM hands over machine code in a callback from C, where an exception is lost.
    program = f"""
import signal
from numba.core.codegen import JITCodeLibrary
from lifegen import cli

def interrupt(*arguments):
    signal.raise_signal(signal.{name})

JITCodeLibrary._object_compiled_hook = interrupt
cli._SECONDS_TO_TIDY_UP = 600  # A slow machine must not be saved by the signal's repeat.
cli.main("info", "glider", "--at", "8", "--set", "engine=hashlife")
"""
    empty_cache = ENVIRONMENT | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    done = run(sys.executable, "-c", program, status=status, env=empty_cache)
    assert done.stderr == "compiling the fast engine; later runs reuse it\n"
