"""Datasets, software, references and data sharing from scientific papers, in one pass."""

import importlib
import os
from typing import TYPE_CHECKING, Any

# These libraries phone home unless told not to before they are imported. Child processes inherit the switches.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")

if TYPE_CHECKING:
    from paperlode.answers.questions import query
    from paperlode.api import extract, open, parse_references, read

__all__ = ["extract", "open", "parse_references", "query", "read"]


def __getattr__(name: str) -> Any:
    """Load the public calls at first use, so that the command line starts quickly."""
    if name in __all__:
        return getattr(
            importlib.import_module("paperlode.answers.questions" if name == "query" else "paperlode.api"), name
        )
    raise AttributeError(f"module 'paperlode' has no attribute {name!r}")
