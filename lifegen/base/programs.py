"""Runs ffmpeg, or any other program that is fed through a pipe and may have to be stopped."""

import shutil
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from lifegen.base.cores import IGNORE_CTRL_C
from lifegen.base.progress import stop_if_cancelled

_PIPE_SIZE = 1 << 20
_LINES_QUOTED = 4
_TIMEOUT = 5  # seconds to wait for a program that is stopping
_SECONDS_BETWEEN_CHECKS = 0.1
# An older ffmpeg may exit with 0 after saying one of these. Its other errors, such as
# those about a damaged packet that it skips, are failures only if its status says so.
_FAILURES_TO_WRITE = ("Error writing trailer", "Error closing file")


class Program:
    """Runs a child process, feeds its standard input, and collects its error messages.

    If it fails, an OSError quotes those messages, and is reported like any other failure to write.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[object],
        output: IO[bytes] | None = None,
        folder: Path | None = None,
    ) -> None:
        self._name = name
        # In a session of its own, it does not take Ctrl-C for a request to finish the file.
        self._process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=output or subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=IGNORE_CTRL_C,
        )
        # Its messages are kept in memory, as a log file could not record that the disk is full.
        self._last_lines: deque[bytes] = deque(maxlen=_LINES_QUOTED)
        self._reader = threading.Thread(target=self._read_messages, daemon=True)
        self._reader.start()
        assert self._process.stdin
        self._input = self._process.stdin
        if sys.platform == "linux":  # A pipe that holds a frame lets drawing run ahead.
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(self._input, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)

    def write(self, data: Any) -> None:
        """Send bytes, or the contents of an array, to the program's standard input."""
        stop_if_cancelled()
        try:
            self._input.write(data)
        except OSError:
            raise self._make_error() from None

    def finish(self) -> None:
        """End the program's input, wait for it to exit, and raise an OSError if it failed."""
        with suppress(OSError):  # Then it has stopped, and its status says so.
            self._input.close()
        while self._reader.is_alive():  # It ends when the program does.
            stop_if_cancelled()
            self._reader.join(_SECONDS_BETWEEN_CHECKS)
        messages = self._collect_messages()
        if self._process.wait() or any(failure in messages for failure in _FAILURES_TO_WRITE):
            raise self._make_error()

    def _read_messages(self) -> None:
        """Keep the last lines of the program's standard error, until the program closes it."""
        assert self._process.stderr
        with self._process.stderr as messages:
            for line in messages:
                self._last_lines.append(line.strip())

    def _collect_messages(self) -> str:
        """Wait for the last of the program's messages, and return them as one line."""
        self._reader.join(_TIMEOUT)
        return b"; ".join(self._last_lines).decode(errors="replace")

    def _make_error(self) -> OSError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_TIMEOUT)
        status = self._process.returncode
        messages = self._collect_messages()
        return OSError(f"{self._name} stopped with status {status}. {messages}".strip())

    def close(self) -> None:
        """Kill the program if it is still running, and release its pipes."""
        self._process.kill()
        self._process.wait()
        self._reader.join(_TIMEOUT)
        with suppress(OSError):
            self._input.close()


def _find_ffmpeg() -> Path:
    import imageio_ffmpeg  # It is slow to import, and most configs are loaded without it.

    try:
        name = imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError as error:
        raise OSError(str(error)) from None
    return Path(shutil.which(name) or name).absolute()


def start_ffmpeg(
    arguments: Sequence[object], output: IO[bytes] | None = None, folder: Path | None = None
) -> Program:
    """Start ffmpeg in a folder, so that it prints only errors. What it writes goes to `output`."""
    command = [_find_ffmpeg(), "-hide_banner", "-loglevel", "error", "-y", *arguments]
    return Program("ffmpeg", command, output, folder)


def run_ffmpeg(
    arguments: Sequence[object], output: IO[bytes] | None = None, folder: Path | None = None
) -> None:
    """Run ffmpeg to its end, with nothing on its standard input. Raise an OSError if it fails."""
    with closing(start_ffmpeg(arguments, output, folder)) as ffmpeg:
        ffmpeg.finish()


def find_ffmpeg_version() -> str:
    """Return the version of the ffmpeg that `start_ffmpeg` starts, such as `7.0.2-static`."""
    program = _find_ffmpeg()
    return _ask_version(program, program.stat().st_mtime_ns)


@cache
def _ask_version(program: Path, modified: int) -> str:
    """Run ffmpeg to learn its version. The arguments make it run again if ffmpeg is replaced."""
    with tempfile.TemporaryFile() as output:
        run_ffmpeg(["-version"], output)
        output.seek(0)
        line = output.readline().decode(errors="replace")
    return line.removeprefix("ffmpeg version ").partition(" ")[0]
