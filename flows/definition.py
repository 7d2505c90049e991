"""Making a Prefect flow of a function that takes settings, and calling it from the command line."""

import dataclasses
import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar

import pydantic
from prefect import Flow, flow
from prefect.blocks.core import Block
from prefect.runtime import deployment, flow_run

from paperlode.errors import UsageError
from paperlode.lake.access import is_local, local_path
from paperlode.settings import FlowSettings, with_flat_parameters
from paperlode.tasks.definition import run_context

S = TypeVar("S", bound=FlowSettings)
R = TypeVar("R")
logger = logging.getLogger(__name__)


def _parameter(field: dataclasses.Field[Any]) -> Any:
    return pydantic.Field(description=field.metadata["help"])


def settings_flow(settings: type[S], name: str) -> Callable[[Callable[[S], R]], Flow[..., R]]:
    """Decorate a function of one settings object. The flow has a typed, described parameter for each setting."""

    def decorate(function: Callable[[S], R]) -> Flow[..., R]:
        @functools.wraps(function)
        def run(chosen: S) -> R:
            try:
                _refuse_relative_output(chosen)
                with run_context(chosen.secrets):
                    return function(chosen)
            except Exception as error:
                if chosen.notify:
                    _notify(chosen.notify, f"paperlode {name} failed", f"{error}\n{flow_run.ui_url or ''}")
                raise

        return flow(name=name, persist_result=False)(with_flat_parameters(run, settings, _parameter))

    return decorate


def _refuse_relative_output(settings: FlowSettings) -> None:
    out = getattr(settings, "out", None)
    if deployment.id and out and is_local(str(out)) and not local_path(str(out)).is_absolute():
        raise UsageError(f"A deployment runs in a temporary folder, where {out} would be lost: give an absolute path.")


def _notify(block_name: str, subject: str, body: str) -> None:
    try:
        block: Any = Block.load(block_name)
        block.notify(body=body, subject=subject)
    except Exception as error:  # must not hide the failure that it reports
        logger.warning("Could not notify through the block %s (%s).", block_name, type(error).__name__)
