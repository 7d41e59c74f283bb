"""Runs scripts in a headless Chromium, through its DevTools protocol, for `preview.py`.

Playwright is no use for timing the preview. It has the browser keep a copy of every response,
which takes longer than drawing the frame does.
"""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Chromium reads commands from file descriptor 3, and answers on 4.
_COMMAND = (
    "exec chromium --headless --no-sandbox --window-size=1440,1040 --remote-debugging-pipe "
    '--user-data-dir="$0" 3<&0 4>&1 >/dev/null 2>&1'
)


class Tab:
    """Controls one tab of a running Chromium."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self._session: dict[str, str] = {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", **target, flatten=True)

    def go_to(self, address: str) -> None:
        self._call("Page.navigate", url=address)

    def evaluate(self, function: str, argument: object) -> Any:
        """Call an asynchronous JavaScript function in the page, and return its result."""
        call = f"({function})({json.dumps(argument)})"
        answer = self._call(
            "Runtime.evaluate", expression=call, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def _call(self, method: str, **parameters: object) -> Any:
        """Send a command, and return its result. Each message is JSON that ends with a NUL."""
        commands, answers = self._process.stdin, self._process.stdout
        assert commands and answers
        command = {"id": 1, "method": method, "params": parameters, **self._session}
        commands.write(json.dumps(command).encode() + b"\0")
        commands.flush()
        while True:
            message = json.loads(b"".join(iter(lambda: answers.read(1).strip(b"\0"), b"")))
            if "id" in message:  # The others are events.
                return message["result"]


@contextmanager
def open_tab() -> Iterator[Tab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["sh", "-c", _COMMAND, profile]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield Tab(process)
            finally:
                process.terminate()
