"""Makes `python -m lifegen` run the `lifegen` command."""

from lifegen.cli import main

main()
