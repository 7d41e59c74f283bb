"""What programs and configs can depend on, as data.

To record a release, run this module, and save what it prints beside it.
"""

import dataclasses
import inspect
import json
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import typer.main

import lifegen
from lifegen.cli.app import app
from tests import helpers

SOUP = {"colony": {"soup": {"size": [9, 7], "density": 0.4, "seed": 11}}}


def cli(*arguments):
    return helpers.cli(*arguments).stdout


def parameters(function):
    """Each with its kind and default, and its position if a caller can rely on that."""
    for position, given in enumerate(inspect.signature(function).parameters.values()):
        place = position if given.kind < given.VAR_POSITIONAL else "any"
        default = "" if given.default is given.empty else f"={given.default!r}"
        yield f"{given.name}{default} ({given.kind.name.lower()}, {place})"


def members(thing):
    names = dir(thing)
    if dataclasses.is_dataclass(thing):
        names += [field.name for field in dataclasses.fields(thing)]
    return sorted({name for name in names if not name.startswith("_")})


def python_names():
    callables = [getattr(lifegen, name) for name in lifegen.__all__ if name[0].islower()]
    names = {f.__name__: list(parameters(f)) for f in [*callables, lifegen.Colony]}
    return names | {
        "lifegen": sorted(lifegen.__all__),
        "a colony": members(lifegen.Colony()),
        "a config": members(lifegen.load_config("block")),
        "an identity": members(lifegen.identify([(0, 0)])),
        "an object": members(lifegen.objects([(0, 0), (1, 0), (2, 0)])[0]),
        "a result": members(lifegen.render("block", size=16)),
    }


def commands():
    group = typer.main.get_command(app)
    return {
        name: sorted(flag for option in command.params for flag in option.opts)
        for name, command in [("lifegen", group), *group.commands.items()]
    }


def config_keys():
    top = json.loads(cli("schema"))
    sections = top["$defs"] | {"Config": top}
    return {name: sorted(s["properties"]) for name, s in sections.items() if "properties" in s}


def json_fields():
    with tempfile.TemporaryDirectory() as folder:
        cli("gallery", "glider", "-o", folder, "--set", "output.size=32")
        cli("new", Path(folder, "film.yaml"), "--film")
        film = json.loads(cli("info", Path(folder, "film.yaml"), "--json"))
        np.save(Path(folder, "run.npy"), np.ones((1, 2, 2), bool))
        boards = json.loads(cli("info", Path(folder, "run.npy"), "--json"))
        index = json.loads(Path(folder, "gallery.json").read_text("utf-8"))
    census = json.loads(cli("info", "glider", "--json", "--objects"))
    return {
        "info": sorted(json.loads(cli("info", "glider", "--json"))),
        "info --at": sorted(json.loads(cli("info", "glider", "--json", "--at", 1))),
        "info --objects": sorted(census),
        "an object": sorted(census["objects"][0]),
        "info on boards": sorted(boards),
        "info on a film": sorted(film),
        "a scene": sorted(film["scenes"][0]),
        "gallery.json": sorted(index),
        "an item": sorted(index["items"][0]),
    }


def first_words(listing):
    return sorted(line.split()[0] for line in listing.splitlines()[1:])


@cache
def surface():
    return {
        "python": python_names(),
        "commands": commands(),
        "config keys": config_keys(),
        "json fields": json_fields(),
        "names": {listed: first_words(cli(listed)) for listed in ("patterns", "themes")},
    }


def soup():
    return " ".join(f"{x},{y}" for x, y in lifegen.load_config(SOUP).colony)


if __name__ == "__main__":
    print(json.dumps({"surface": surface(), "soup": soup()}, indent=1))
