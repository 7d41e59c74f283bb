"""Draws a plot's background, grid, frame and ticks, and the population graph."""
