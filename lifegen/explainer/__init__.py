"""Writes the config of a short film that explains a pattern. It draws nothing itself.

`script.py` chooses the scenes for each kind of pattern, and `film.py` makes a config of them.
"""
