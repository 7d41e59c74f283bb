"""Turns YAML, Python keywords and pattern names into a checked `Config`, and its `FilmSpec`.

`load/loader.py` is the way in. It reads a source into a tree of unchecked values (`tree.py`), and
validates that with the pydantic models (`schema/`), which read any files that it names (`assets/`).
It then resolves all inheritance into the plain spec (`spec.py`) that the planner works from.
"""
