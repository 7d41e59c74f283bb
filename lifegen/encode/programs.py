"""Owning a process that helps to encode: its input, its complaints and its exit status."""

import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

from lifegen.base.cores import IGNORE_CTRL_C

_PIPE_SIZE = 1 << 20
_LINES_QUOTED = 4


class Program:
    """Every failure is an OSError that quotes the program, like any other failure to write."""

    def __init__(
        self, name: str, command: Sequence[object], output: IO[bytes] | None = None
    ) -> None:
        self._name = name
        # In a session of its own, it does not take Ctrl-C for a request to finish the file.
        self._process = subprocess.Popen(
            list(map(str, command)),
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
        try:
            self._input.write(data)
        except OSError:
            raise self._failure() from None

    def finish(self) -> None:
        with suppress(OSError):  # Then it has stopped, and its status says so.
            self._input.close()
        # Some versions exit with 0 after failing to write the end of the file.
        if self._process.wait() or "Error" in self._complaints():
            raise self._failure()

    def _read_messages(self) -> None:
        """Keep the last lines of the program's standard error, until the program closes it."""
        assert self._process.stderr
        with self._process.stderr as messages:
            for line in messages:
                self._last_lines.append(line.strip())

    def _complaints(self) -> str:
        self._reader.join(5)
        return b"; ".join(self._last_lines).decode(errors="replace")

    def _failure(self) -> OSError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        status = self._process.returncode
        return OSError(f"{self._name} stopped with status {status}. {self._complaints()}".strip())

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._reader.join(5)
        with suppress(OSError):
            self._input.close()
