"""`python -m lifegen` is `lifegen`."""

from lifegen.cli import main

main()
