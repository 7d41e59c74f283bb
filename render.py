"""`python render.py ARGS` is `lifegen render ARGS`."""

from lifegen.cli import main

main("render")
