"""Holds boards: the 2-D arrays that another program's simulation makes, one for each generation.

`config/assets/boards.py` opens them, and `plan/sources/boards.py` makes frames of them.
"""
