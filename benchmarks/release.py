"""Times this checkout against an earlier commit. The two take turns.

Usage: python -m benchmarks.release COMMIT FOLDER_OF_RLE_FILES
"""

import compileall
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.article import ARTICLE
from benchmarks.engines import find_golly_pattern, write_large_soup
from benchmarks.measure import (
    BUSY_VIDEO,
    LIFEGEN,
    ROOT,
    Command,
    make_render_command,
    measure_cost,
    print_heading,
    print_row,
    time_in_turns,
)


def unpack_commit(commit: str, folder: Path) -> Command:
    """Unpack a commit's lifegen into a folder, and return the command that runs it."""
    archive = subprocess.check_output(["git", "archive", commit, "lifegen"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    compileall.compile_dir(folder / "lifegen", quiet=1)
    start = f"import sys; sys.path.insert(0, {str(folder)!r}); from lifegen.cli import main; main()"
    return [sys.executable, "-c", start]


def compare(
    label: str, earlier: Command, command: Command, output: Path | None, rounds: int
) -> None:
    """Print a command's times with the earlier lifegen and with this, and the change in size."""
    commands = [*earlier, *command[len(LIFEGEN) :]], command
    sizes = []
    for each in commands:  # This also compiles, if need be.
        measure_cost(each)
        files = [output, *output.rglob("*")] if output else []
        sizes.append(sum(path.stat().st_size for path in files if path.is_file()))
    before, now = time_in_turns(*commands, rounds=rounds)
    growth = f"{sizes[1] / sizes[0] - 1:+.0%}" if output else ""
    print_row(label, f"{before:.2f} s", f"{now:.2f} s", f"{before / now:.2f}×", growth)


def _read_with_unix_line_ends(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r", b"")


def main(commit: str, patterns: Path, folder: Path) -> None:
    earlier = unpack_commit(commit, folder)
    video, gif, site = folder / "a.mp4", folder / "a.gif", folder / "site"
    plain = [
        path
        for path in sorted(patterns.glob("*.rle"))
        if b"= B3/S23\n" in _read_with_unix_line_ends(path)
    ]
    sample = random.Random(1).sample(plain, 60)
    print_heading("Work", commit, "Now", "Speed", "File size")
    compare(
        "`benchmarks/dressed.yaml` to MP4",
        earlier,
        make_render_command(BUSY_VIDEO, video),
        video,
        2,
    )
    compare("The article to GIF", earlier, make_render_command(ARTICLE, gif), gif, 9)
    compare("The article to MP4", earlier, make_render_command(ARTICLE, video), video, 9)
    gallery = [*LIFEGEN, "gallery", *sample, "-o", site, "--force"]
    compare("A gallery of 60 files", earlier, gallery, site, 2)
    primes = [*LIFEGEN, "info", find_golly_pattern("twinprimes.rle"), "--at", 2**20]
    compare("`twinprimes.rle`, generation 2^20", earlier, primes, None, 2)
    soup = [*LIFEGEN, "info", write_large_soup(folder), "--at", 4000]
    compare("4096×4096 soup, generation 4,000", earlier, soup, None, 5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(sys.argv[2]), Path(scratch))
