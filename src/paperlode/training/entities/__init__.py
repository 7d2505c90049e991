"""Rebuilding and scoring what follows detection: linking, identity, attributes and roles."""
