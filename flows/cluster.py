"""Fanning tasks out over Dask worker processes."""

import logging
import os
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

import dask
import distributed
import httpx
from dask.system import CPU_COUNT
from distributed.system import MEMORY_LIMIT
from prefect import Task, get_client
from prefect.exceptions import ObjectNotFound
from prefect.settings import get_current_settings
from prefect.states import Crashed
from prefect_dask.task_runners import DaskTaskRunner

from paperlode.errors import PaperlodeError, UsageError
from paperlode.settings import ClusterSettings

R = TypeVar("R")
logger = logging.getLogger(__name__)

WORKER_MEMORY = 2 << 30
_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "ARROW_IO_THREADS"), "1")
_LOCAL_CONFIG = {
    # Dask's own value hands memory back after every array, and the page faults cost more than the arithmetic.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 128 << 20,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 32 << 20,
    "distributed.scheduler.allowed-failures": 1,  # `Cluster.map` gives a second chance, alone
    "distributed.worker.profile.enabled": False,  # it samples a hundred times a second
    "distributed.worker.memory.pause": False,  # nothing can be spilled, so a paused worker would never go on
    "distributed.worker.memory.spill": False,
    "distributed.worker.memory.target": False,
}


class WorkerDiedError(PaperlodeError):
    def __init__(self) -> None:
        super().__init__("Its worker died every time, most likely for lack of memory: give each worker more.")


def worker_count(settings: ClusterSettings) -> int:
    if settings.workers is not None and settings.scheduler is not None:
        raise UsageError("Give --workers for a local cluster or --scheduler for a running one, not both.")
    if settings.workers is not None and settings.workers < 1:
        raise UsageError("--workers must be at least 1.")
    return settings.workers or max(min(int(CPU_COUNT), MEMORY_LIMIT // WORKER_MEMORY), 1)


class Cluster(ExitStack):
    """A context manager for use inside a flow. No process starts until there is a task for it."""

    def __init__(self, settings: ClusterSettings) -> None:
        super().__init__()
        self._settings = settings
        self._size = worker_count(settings)
        self._runner: DaskTaskRunner | None = None

    def map(self, task: Task[..., R], jobs: Mapping[str, Any]) -> Iterator[tuple[str, R | Exception]]:
        """Run the task on each labelled job. Yields the label with the result or the error, as each ends."""
        suspects = {}
        for label, outcome in self._run(task, jobs):
            if isinstance(outcome, WorkerDiedError) and len(jobs) > 1:
                suspects[label] = jobs[label]
            else:
                yield label, outcome
        for label, job in suspects.items():  # Dask blames every task that was assigned to a dead worker
            logger.warning("A worker died under %s. Trying it alone.", label)
            yield from self._run(task, {label: job})

    def _run(self, task: Task[..., R], jobs: Mapping[str, Any]) -> Iterator[tuple[str, R | Exception]]:
        waiting, ended = deque(jobs), threading.Event()
        running: dict[str, Any] = {}
        while waiting or running:
            runner = self._start(len(jobs))
            # One task a thread, so that none waits behind a task that kills its worker.
            while waiting and len(running) < max(sum(runner.client.nthreads().values()), 1):
                label = waiting.popleft()
                future = runner.submit(task, {"job": jobs[label], "label": label, "secrets": self._settings.secrets})
                future.wrapped_future.add_done_callback(lambda _: ended.set())
                running[label] = future
            ended.wait(2)  # or until a worker may have joined
            ended.clear()
            for label in [label for label, future in running.items() if future.wrapped_future.done()]:
                yield label, _outcome(running.pop(label))

    def _start(self, job_count: int) -> DaskTaskRunner:
        needed = min(self._size, job_count)
        if self._runner is None:
            self._runner = self._attach() if self._settings.scheduler else self._launch(needed)
        if (local := self._runner.client.cluster) is not None and len(local.worker_spec) < needed:
            local.scale(needed)
        return self._runner

    def _launch(self, size: int) -> DaskTaskRunner:
        self.enter_context(dask.config.set(_LOCAL_CONFIG))
        options = {
            "n_workers": size,
            "threads_per_worker": 1,
            "memory_limit": MEMORY_LIMIT // self._size,
            "host": "127.0.0.1",
            "dashboard_address": "127.0.0.1:0",  # by default it listens on every interface, whatever `host` says
            "env": _ONE_THREAD | {"PREFECT_LOGGING_LEVEL": os.environ.get("PREFECT_LOGGING_LEVEL", "INFO")},
            "preload": "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)",  # the flow stops them
            "silence_logs": logging.CRITICAL,
        }
        runner = DaskTaskRunner(cluster_kwargs=options)
        self.enter_context(runner)
        return runner

    def _attach(self) -> DaskTaskRunner:
        address = self._settings.scheduler
        runner = DaskTaskRunner(address=address, client_kwargs={"timeout": 15})
        self.enter_context(runner)
        try:
            client = runner.client
        except (OSError, ValueError) as error:
            raise PaperlodeError(f"No Dask scheduler answers at {address}: check the address.") from error
        api = get_current_settings().api.url
        try:
            client.run(_reach, f"{api}/health")
        except httpx.TransportError as error:
            raise UsageError(
                f"The Dask workers cannot reach Prefect at {api}: set PREFECT_API_URL to a server that they can."
            ) from error
        if not client.nthreads():
            logger.info("Waiting for the scheduler at %s to get a worker.", address)
        return runner


def _reach(url: str) -> None:
    httpx.get(url, timeout=30, verify=False)  # only whether it can be reached: Prefect's own client checks the rest


def _outcome(future: Any) -> Any:
    try:
        return future.result()
    except distributed.KilledWorker:
        died = WorkerDiedError()
        with get_client(sync_client=True) as client, suppress(ObjectNotFound):  # else it stays Running in the UI
            client.set_task_run_state(future.task_run_id, Crashed(message=str(died)), force=True)
        return died
    except Exception as error:
        return error
    finally:
        future.wrapped_future.release()  # Dask runs a finished task again when its worker dies, unless it is released
