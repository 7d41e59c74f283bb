"""Times this checkout against an earlier commit. The two take turns.

Usage: python -m benchmarks.release COMMIT FOLDER_OF_RLE_FILES [WORD]...
With words, only the rows whose names contain one of them are run.
"""

import compileall
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.article import ARTICLE
from benchmarks.engines import find_golly_pattern, write_large_soup
from benchmarks.measure import (
    BUSY_VIDEO,
    LIFEGEN,
    ROOT,
    Command,
    Times,
    find_medians,
    make_render_command,
    measure_times,
    print_heading,
    print_row,
)


class Work(NamedTuple):
    """Holds one row of the table: a command, what it writes, and how often to time it."""

    name: str
    command: Command
    output: Path | None
    rounds: int


def unpack_commit(commit: str, folder: Path) -> Command:
    """Unpack a commit's lifegen into a folder, and return the command that runs it."""
    archive = subprocess.check_output(["git", "archive", commit, "lifegen"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    compileall.compile_dir(folder / "lifegen", quiet=1)
    start = f"import sys; sys.path.insert(0, {str(folder)!r}); from lifegen.cli import main; main()"
    return [sys.executable, "-c", start]


def compare(work: Work, earlier: Command) -> None:
    """Print a command's times with the earlier lifegen and with this, and the sizes it wrote."""
    commands = [*earlier, *work.command[len(LIFEGEN) :]], work.command

    def run_afresh(command: Command) -> Times:
        # An earlier release cannot rebuild a later one's site.
        if work.output and work.output.is_dir():
            shutil.rmtree(work.output)
        return measure_times(command)

    sizes = []
    warm_ups = []
    for command in commands:
        warm_ups.append(run_afresh(command))
        files = [work.output, *work.output.rglob("*")] if work.output else []
        sizes.append(sum(path.stat().st_size for path in files if path.is_file()))
    rounds = [[run_afresh(command) for command in commands] for _ in range(work.rounds)]
    rounds.append(warm_ups)  # If one had to compile, the median leaves it out.
    before, now = find_medians(rounds)
    size = " → ".join(f"{size / 1000:,.0f}" for size in sizes) + " KB" if work.output else ""
    print_row(work.name, before, now, f"{before.wall / now.wall:.2f}×", size)


def sample_patterns(folder: Path) -> list[Path]:
    """Return 60 files under Conway's rule, which every release can run."""
    paths = sorted(folder.glob("*.rle"))
    plain = [path for path in paths if b"= B3/S23\n" in path.read_bytes().replace(b"\r", b"")]
    return random.Random(1).sample(plain, 60)


def write_explainers(commit: str, folder: Path) -> tuple[Path, Path]:
    """Write a commit's explainer, and a copy with fixed views, which every release draws alike."""
    text = subprocess.check_output(["git", "show", f"{commit}:configs/explainer.yaml"], cwd=ROOT)
    own, fixed = folder / "explainer.yaml", folder / "fixed.yaml"
    own.write_bytes(text)
    fixed.write_bytes(text.replace(b"plot_range: follow", b"plot_range: [[-160, 160], [-90, 90]]"))
    return own, fixed


def list_work(commit: str, patterns: Path, folder: Path) -> list[Work]:
    video, gif, site = folder / "a.mp4", folder / "a.gif", folder / "site"
    gallery = [*LIFEGEN, "gallery", *sample_patterns(patterns), "-o", site, "--force"]
    primes = [*LIFEGEN, "info", find_golly_pattern("twinprimes.rle"), "--at", 2**20]
    soup = [*LIFEGEN, "info", write_large_soup(folder), "--at", 4000]
    explainer, fixed = write_explainers(commit, folder)
    return [
        Work("That commit's explainer", make_render_command(explainer, video), video, 2),
        Work("The same without `follow`", make_render_command(fixed, video), video, 0),
        Work("`dressed.yaml` to MP4", make_render_command(BUSY_VIDEO, video), video, 2),
        Work("The article to GIF", make_render_command(ARTICLE, gif), gif, 6),
        Work("The article to MP4", make_render_command(ARTICLE, video), video, 6),
        Work("`r-pentomino` to GIF", make_render_command("r-pentomino", gif), gif, 5),
        Work("`acorn` to GIF", make_render_command("acorn", gif), gif, 3),
        Work("A gallery of 60 files", gallery, site, 2),
        Work("`twinprimes.rle`, generation 2^20", primes, None, 2),
        Work("4096×4096 soup, generation 4,000", soup, None, 3),
    ]


def main(commit: str, patterns: Path, words: list[str], folder: Path) -> None:
    earlier = unpack_commit(commit, folder)
    print_heading("Work", f"{commit}: wall (processor)", "Now", "Speed", "File size")
    for work in list_work(commit, patterns, folder):
        if not words or any(word in work.name for word in words):
            compare(work, earlier)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:], Path(scratch))
