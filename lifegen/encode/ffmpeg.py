"""Owning an ffmpeg process: its input, its complaints and its exit status."""

import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import imageio_ffmpeg

_PIPE_SIZE = 1 << 20


class Ffmpeg:
    """Every failure is an OSError that quotes ffmpeg, like any other failure to write."""

    def __init__(self, arguments: Sequence[object]) -> None:
        try:
            program = imageio_ffmpeg.get_ffmpeg_exe()
        except RuntimeError as error:
            raise OSError(str(error)) from None
        command = [program, "-hide_banner", "-loglevel", "error", "-y", *map(str, arguments)]
        # In a session of its own, it does not take Ctrl-C for a request to finish the file.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdin
        assert self._process.stderr
        self._input, self._errors = self._process.stdin, self._process.stderr
        self._complaints: deque[bytes] = deque(maxlen=4)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        if sys.platform == "linux":  # A pipe that holds a frame lets drawing run ahead.
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(self._input, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)

    def _listen(self) -> None:
        for line in self._errors:
            self._complaints.append(line.strip())

    def write(self, data: Any) -> None:
        try:
            self._input.write(data)
        except OSError:
            raise self._failure() from None

    def finish(self) -> None:
        try:
            self._input.close()
        except OSError:
            raise self._failure() from None
        self._listener.join()
        # Some versions exit with 0 after failing to write the end of the file.
        if self._process.wait() or any(b"Error" in line for line in self._complaints):
            raise self._failure()

    def _failure(self) -> OSError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self.close()
        said = b"; ".join(self._complaints).decode(errors="replace")
        return OSError(f"ffmpeg stopped with status {self._process.returncode}. {said}".strip())

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._input.close()
        self._listener.join(1)
        if not self._listener.is_alive():
            self._errors.close()
