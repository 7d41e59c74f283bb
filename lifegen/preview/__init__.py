"""Serves the page of `lifegen preview`, which shows a config as it will be rendered.

A `Session` holds the latest plan, and `server.py` answers requests about it.
The page is in `static/`. It asks `routes.py` for frames, which come from the renderer that writes
files, and for everything that needs the coordinates of cells.
"""
