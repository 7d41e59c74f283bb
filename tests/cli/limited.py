"""`python -m tests.cli.limited RLIMIT_NAME AMOUNT ARGUMENTS` runs lifegen under that limit."""

import resource
import sys

from lifegen.cli import main

name, amount, *sys.argv[1:] = sys.argv[1:]
sys.dont_write_bytecode = True  # It could be left cut short.
resource.setrlimit(getattr(resource, name), (int(amount), int(amount)))
main()
