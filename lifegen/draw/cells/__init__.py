"""Draws cells, as markers or as an image, and the neighbour counts that are written on them."""
