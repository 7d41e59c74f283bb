"""Renders many sources at once, each in a worker process, here or on a Dask cluster.

`sources.py` finds and loads the sources. `runs.py` makes a job (`jobs.py`) for each one that is
stale, and hands the jobs to `pool.py` or `cluster.py`. Both run them in a `Worker` (`worker.py`).
"""
