"""Runs tasks in other processes, on this machine (`pool.py`) or on a Dask cluster (`cluster.py`).

A task is a function that can be pickled, such as one that renders a source of a batch or a segment
of a video. Nothing here knows what it does.
"""
