"""Paths, manifests, publishing and reading: the only package that knows object storage."""
