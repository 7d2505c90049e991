"""Prefect tasks: what a Dask worker runs."""
