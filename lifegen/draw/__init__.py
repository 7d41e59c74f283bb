"""Draws the frames of a plan with matplotlib. Start reading at `renderer.py`.

Each thing that a panel shows, such as its cells, grid or caption, has a painter. A painter is given
a raster, which holds the cells in view, and draws on a `Surface`, which wraps a matplotlib
renderer. Lengths and places are in pixels, with y up, unless something else is said.
"""
