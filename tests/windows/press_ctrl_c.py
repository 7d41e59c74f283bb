"""Run a command, press Ctrl-C in its console once ffmpeg is writing, and print the outcome."""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

# Whatever started the tests may have turned Ctrl-C off, and children inherit that.
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)

with subprocess.Popen(sys.argv[1:], stdout=sys.stderr, stderr=sys.stderr) as process:
    while process.poll() is None and not any(Path().rglob("*.part")):
        time.sleep(0.05)
    children = psutil.Process(process.pid).children(recursive=True)
    os.kill(0, signal.CTRL_C_EVENT)
    try:
        status = process.wait(60)
    finally:
        process.kill()

_, alive = psutil.wait_procs(children, timeout=5)
print(json.dumps({"status": status, "still_running": [child.name() for child in alive]}))
