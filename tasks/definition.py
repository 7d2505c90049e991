"""What every task and flow runs within: the run's credentials, and a log that reaches the Prefect UI."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from prefect import Task, task
from prefect.blocks.system import Secret
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext, TaskRunContext
from prefect.logging.handlers import APILogHandler

from paperlode.errors import UsageError
from paperlode.lake.access import using_secrets

J = TypeVar("J")
R = TypeVar("R")


class _RunLog(APILogHandler):
    """Sends the engine's log to the flow run or task run that it comes from."""

    def emit(self, record: logging.LogRecord) -> None:
        if TaskRunContext.get() or FlowRunContext.get():
            super().emit(record)


def _load_secrets(block: str | None) -> dict[str, str]:
    if block is None:
        return {}
    try:
        secret: Any = Secret.load(block.removeprefix("secret/"))
    except ValueError:
        raise UsageError(f"Prefect has no Secret block named {block!r}: create it, or leave `secrets` out.") from None
    if not isinstance(values := secret.get(), dict):
        raise UsageError(f'The Secret block {block!r} must hold a JSON object, such as {{"S2_API_KEY": "..."}}.')
    return {name: str(value) for name, value in values.items()}


@contextmanager
def run_context(secrets: str | None) -> Iterator[None]:
    logger = logging.getLogger("paperlode")
    if not any(isinstance(handler, _RunLog) for handler in logger.handlers):
        logger.addHandler(_RunLog())
        logger.setLevel(logging.INFO)
    with using_secrets(_load_secrets(secrets)):
        yield


def worker_task(function: Callable[[J], R]) -> Task[..., R]:
    """A task of one argument, a job: paths in, a small summary out, and safe to run twice.

    Manifests decide what to skip, so Prefect's cache is off.
    """

    def run(job: J, label: str, secrets: str | None) -> R:
        with run_context(secrets):
            return function(job)

    name = function.__name__.replace("_", "-")
    decorate = task(
        name=name, description=function.__doc__, task_run_name="{label}", cache_policy=NO_CACHE, persist_result=False
    )
    return decorate(run)
