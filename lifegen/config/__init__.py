"""Turns YAML, Python keywords and pattern names into a checked, frozen `Config`.

`load/loader.py` is the way in. It reads a source into a tree of unchecked values (`yaml/`), and
validates that with the pydantic models (`schema/`), which read any files that it names (`assets/`).
`resolve.py` then turns the `Config` into the plain specs that the planner works from.
"""
