"""Runs commands in the test's own process, and reads back what a gallery build wrote."""

import hashlib
import io
import json
import logging
import pickle
import shutil
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from subprocess import CompletedProcess
from unittest.mock import patch

from lifegen import LifegenError
from lifegen.cli import report_error
from lifegen.cli.app import app
from lifegen.workers.pool import Worker
from tests.helpers import ROOT, files_under

SMALL = ("--set", "output.size=32")
RELEASED = ROOT / "tests/released/galleries"


def cli_here(*arguments, status=0, input=""):
    """Run a command as `cli` does, but in this process, which also does the workers' tasks.

    A worker takes longer to start than a small item does to render. `tests/batch/` uses real ones.
    """

    def call(worker, task, allowance):
        return pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(task))()))

    log = logging.getLogger("lifegen")
    level = log.level
    with (
        patch.object(Worker, "call", call),
        patch("lifegen.base.cores.count_cores", lambda: 1),
        patch.object(log, "handlers", []),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(input.encode()))),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
    ):
        try:
            returned = app([*map(str, arguments)], standalone_mode=False) or 0
        except LifegenError as error:
            returned = report_error(error)
        finally:
            log.setLevel(level)
    assert returned == status, stdout.getvalue() + stderr.getvalue()
    return CompletedProcess(arguments, returned, stdout.getvalue(), stderr.getvalue())


def build(*arguments, **options):
    """Build a gallery of small pictures in `site`."""
    return cli_here("gallery", *arguments, "-o", "site", *SMALL, **options)


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_under(folder)}


def items(site="site"):
    return json.loads(Path(site, "gallery.json").read_text())["items"]


def copy_released_gallery(release):
    """Copy to `site` a gallery that a release wrote, with placeholders for its pictures.

    Each has what showed that it was the release's own: a mark, and from 1.1.0 a digest in its
    item's record. That was of its very bytes, among which a PNG always has a CR LF.
    """
    shutil.copytree(RELEASED / release, "site")
    for path in Path("site/media").glob("*.json"):
        record = json.loads(path.read_bytes())
        for suffix in (".png", ".gif", ".mp4"):
            data = f"{suffix}\r\n{record['stamp']}".encode()
            path.with_suffix(suffix).write_bytes(data)
            if "digests" in record:
                record["digests"][suffix] = hashlib.sha256(data).hexdigest()
        path.write_text(json.dumps(record))
