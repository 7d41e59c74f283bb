"""Reads and writes pattern files, and holds the catalogue of classic patterns.

Start at `files.py`. It asks `detection.py` which format a text is in, and then calls that format's
module. Each format of text has a `read(text, rules)` that returns a `Colony`. `rules` is a
`RuleContext`, which finds any rule that the text names; formats that name none ignore it.

In most formats rows count downwards, but a colony's y is up, so row r becomes y = -r.
"""
