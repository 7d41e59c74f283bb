"""Serves the page of `lifegen preview`, which shows a config as it will be rendered.

`cli/preview_command.py` makes a `Session`, which holds the latest plan, and starts `server.py`.
The page is in `static/`. It asks `routes.py` for frames, which come from the renderer that writes
files, and for everything that needs the coordinates of cells.
"""
