"""Running a flow from the command line."""

import dataclasses
import importlib
import logging
import os
import sys
from typing import Any

from paperlode.settings import FlowSettings


class _StandardError(logging.Handler):
    """Looks the stream up each time, since a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def show_log() -> None:
    logger = logging.getLogger("paperlode")
    logger.addHandler(_StandardError())
    logger.setLevel(logging.INFO)
    logger.propagate = False


def launch(module: str, name: str, settings: FlowSettings) -> Any:
    """Run the flow `name` of `paperlode.flows.<module>`, and return its result."""
    # Prefect's own log goes to its server only: on the terminal it would repeat each error as a traceback.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    from paperlode.cli.prefect_server import prefect_server
    from paperlode.lake.access import refuse_credentials

    parameters = dataclasses.asdict(settings)
    for value in parameters.values():
        for each in value if isinstance(value, list) else [value]:
            refuse_credentials(str(each))
    with prefect_server() as wait_until_ready:
        flow = getattr(importlib.import_module(f"paperlode.flows.{module}"), name)
        wait_until_ready()
        show_log()
        try:
            return flow(**parameters)
        except KeyboardInterrupt:
            print("paperlode: Stopped. Run the same command to go on.", file=sys.stderr)
            raise
