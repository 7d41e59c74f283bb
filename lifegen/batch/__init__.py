"""Many sources at once, each in a worker process, here or on a Dask cluster."""
