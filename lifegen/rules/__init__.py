"""Parses the rules of cellular automata, and computes what they do to a grid of cells.

Start at `rule.py`. A `Rule` joins a transition (`transitions.py`), which gives each cell's next
state, to a topology (`topology.py`), which gives the size of the grid and how its edges are joined.
"""
