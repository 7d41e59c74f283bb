"""Writes drawn frames to files, with one encoder for each output format.

`encoder.py` defines what they share. Every encoder streams: it takes one frame at a time, so its
memory does not grow with the length of the film.
"""
