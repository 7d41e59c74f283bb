"""Splits a colony into its separate objects, and names them. In Life, that is called a census.

`objects.py` has the public function, and `search.py` the steps. An *object* is a group of cells
that repeats when it is run on its own, and that cannot be split into smaller such groups.
"""
