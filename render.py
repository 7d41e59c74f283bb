"""Makes `python render.py ARGS` run `lifegen render ARGS`."""

from lifegen.cli import main

main("render")
