"""Turns a config into its output files: plans it, draws the frames, and encodes them.

Stills, animations and videos all take this one path. Start with `steps.py`, which shows all of it.
"""
