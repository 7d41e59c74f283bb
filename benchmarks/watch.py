"""Times `render --watch`, from saving a small config to its new GIF, against a cold run.

Usage: python -m benchmarks.watch
"""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.measure import make_render_command, print_heading, print_row, time_command

CONFIG = "colony: gosper-gun\nstyle: {{title: Take {}}}\n"
_TIME_TO_TYPE = 0.5  # seconds


def wait_until_watching(process: "subprocess.Popen[str]") -> None:
    assert process.stderr
    next(line for line in process.stderr if line.startswith("watching"))


def main(folder: Path) -> None:
    config = folder / "gun.yaml"
    config.write_text(CONFIG.format(0))
    command = [*map(str, make_render_command(config, folder / "watched.gif")), "--watch"]
    saves, colds = [], []
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as watcher:
        wait_until_watching(watcher)
        for take in range(1, 10):
            time.sleep(_TIME_TO_TYPE)
            started = time.perf_counter()
            config.write_text(CONFIG.format(take))
            wait_until_watching(watcher)
            saves.append(time.perf_counter() - started)
            colds.append(time_command(make_render_command(config, folder / "cold" / "a.gif")))
        watcher.terminate()
    save, cold = statistics.median(saves), statistics.median(colds)
    print_heading("From saving to the GIF", "A cold run", "Share")
    print_row(f"{save:.2f} s", f"{cold:.2f} s", f"{save / cold:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
