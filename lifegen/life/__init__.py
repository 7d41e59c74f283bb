"""Holds colonies and runs them. Nothing in this package knows of files or pictures.

A `Colony` (`colony.py`) is a rule and its cells, which are either listed (`cells.py`) or kept in a
tree (`quadtree.py`). A `Universe` (`universe.py`) runs a colony on one of the `engines`.
"""
