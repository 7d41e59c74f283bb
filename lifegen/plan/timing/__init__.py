"""Decides which generation each frame of a scene shows."""
