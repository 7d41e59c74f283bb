"""Runs `lifegen preview`, and asks it things as its page would."""

import http.client
import json
import re
import subprocess
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import numpy as np

from tests.helpers import ENVIRONMENT, LIFEGEN, write

FILM = """\
name: A test
output: {path: film.mp4, size: [400, 300], fps: 10}
plot_range: [[-5.5, 44.5], [-30, 7.5]]
style: {color: black, grid: false}
scenes:
  - {card: Hello, duration: 1}
  - {name: Gun, colony: gosper-gun, generations: 40, speed: 20}
  - duration: 3
    speed: 5
    says: Two bees.
    style: {labels: [{text: look, at: [5, -20], from: 1s, to: 2s}]}
"""


def follow_advice(text, offer):
    """Return a config's text after pasting what "Try a part" offers, where it says to."""
    if offer["advice"].startswith("Save this as a config"):
        return offer["yaml"]
    verb, first, last = re.match(
        r"(\w+) .*?lines? (\d+)(?: to (\d+))? of", offer["advice"]
    ).groups()
    lines = text.split("\n")
    lines[int(first) - (verb == "Replace") : int(last or first)] = [offer["yaml"]]
    return "\n".join(lines)


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes


@dataclass
class Preview:
    process: subprocess.Popen
    address: str
    config: Path
    version: int = 1  # the latest that has been seen

    def save(self, text, name=None):
        """Save the config, or another input beside it, and return the status that follows."""
        path = self.config.with_name(name or self.config.name)
        before = self.wait_for(bool)
        if path.exists() and path.read_bytes() == text.encode():
            return before
        write(path.with_name("saved"), text).replace(path)
        return self.wait_for(lambda status: status["changes"] > before["changes"])

    @property
    def port(self):
        return urlsplit(self.address).port

    def get(self, path, headers=(), method="GET", **query):
        query = {"version": self.version} | query
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, f"{path}?{urlencode(query)}", headers=dict(headers))
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def ask(self, route, **query):
        return json.loads(self.get(f"/{route}", **query).body)

    def wait_for(self, is_wanted):
        """Return the first status that has loaded and passes a test."""
        status = self.ask("status")
        while status["isLoading"] or not is_wanted(status):
            changes = status["changes"]
            status = self.ask("status", changes=changes)
            assert status["changes"] != changes, status
        if status["film"]:
            self.version = status["film"]["version"]
        return status

    def picture(self, frame, serial=-1):
        """Return the pixels that were sent, and the facts about them."""
        answer = self.get("/picture", frame=frame, serial=serial)
        facts = json.loads(answer.headers["X-Facts"])
        region = facts["region"]
        shape = region["bottom"] - region["top"], region["right"] - region["left"], 4
        return np.frombuffer(answer.body, np.uint8).reshape(shape), facts


@contextmanager
def start_preview(*arguments, **environment):
    """Yield a preview that has loaded its source, or has found a mistake in it."""
    command = [*LIFEGEN, "preview", "--no-browser", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=ENVIRONMENT | environment, text=True, **pipes) as process:
        try:
            preview = Preview(process, process.stdout.readline().strip(), Path(arguments[0]))
            preview.wait_for(bool)
            yield preview
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()
