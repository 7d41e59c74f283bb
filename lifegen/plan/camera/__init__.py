"""Decides which part of the plane a plot shows in each frame."""
