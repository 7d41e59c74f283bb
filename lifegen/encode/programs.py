"""Owning a process that helps to encode: its input, its complaints and its exit status."""

import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

_PIPE_SIZE = 1 << 20


class Program:
    """Every failure is an OSError that quotes the program, like any other failure to write."""

    def __init__(
        self, name: str, command: Sequence[object], output: IO[bytes] | None = None
    ) -> None:
        self._name = name
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # In a session of its own, it does not take Ctrl-C for a request to finish the file.
        self._process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=output or self._log,
            stderr=self._log,
            start_new_session=True,
        )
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

    def _complaints(self) -> str:
        self._log.seek(0)
        return b"; ".join(map(bytes.strip, deque(self._log, 4))).decode(errors="replace")

    def _failure(self) -> OSError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        status = self._process.returncode
        return OSError(f"{self._name} stopped with status {status}. {self._complaints()}".strip())

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._log.close()
        with suppress(OSError):
            self._input.close()
