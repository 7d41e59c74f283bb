"""Renders many sources at once, each in a worker process, here or on a Dask cluster.

`search.py` finds the sources, and `sources.py` loads them. `runs.py` makes a job (`jobs.py`) for
each one that is stale, and hands the jobs to a pool of workers.
"""
