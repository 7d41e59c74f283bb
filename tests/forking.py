"""Runs `python -m MODULE` in a process forked from one that has done the slow imports already.

The tests run hundreds of commands, and most of a small command's time is imports. A forked
process is otherwise like a new one: it has its own streams, signals and exit status.
"""

import atexit
import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess
from unittest.mock import patch

CAN_FORK = sys.platform == "linux"

# Numba is left out, as lifegen chooses its engines by whether that is loaded.
_PRELOADED = [
    __name__,
    "lifegen.cli.app",
    "lifegen.cli.inspect_commands",
    "lifegen.cli.render_commands",
    "lifegen.draw.renderer",
    "lifegen.encode.gif",
    "lifegen.encode.video",
    "lifegen.gallery.build",
    "lifegen.pipeline.steps",
    "mkdocs.commands.build",
    "sphinx.cmd.build",
    "sphinx.builders.html",
]


def run_module(module, arguments, environment):
    """Run a module as a program in the current folder, and return it as `subprocess.run` would.

    The first call starts the process that the others are forked from, and fixes the environment.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = context.Process(target=_run_as_main, args=[module, arguments, outputs])
        with patch.dict(os.environ, environment, clear=True):
            process.start()
        process.join()
        texts = [output.read_text("utf-8") for output in outputs]
    return CompletedProcess([module, *arguments], process.exitcode, *texts)


def _run_as_main(module, arguments, outputs):
    for stream, output in zip([sys.stdout, sys.stderr], outputs, strict=True):
        with output.open("wb") as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.argv[1:] = arguments
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        atexit._run_exitfuncs()  # multiprocessing would exit without them.
