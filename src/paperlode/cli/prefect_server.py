"""One temporary Prefect server, for a command that finds none configured.

Left to itself, Prefect starts one in every Dask worker. And its own temporary server outlives a command that is
killed, which this one does not.
"""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from paperlode.errors import PaperlodeError


@contextmanager
def prefect_server() -> Iterator[Callable[[], None]]:
    """Within this, flows report to the configured server or else to a temporary one.

    Yields a function that waits for the server, so that the caller can do its imports meanwhile.
    """
    from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

    if configured := get_current_settings().api.url:
        yield lambda: _check_configured(configured)
        return
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    pipe = subprocess.PIPE
    # A process group of its own keeps Ctrl-C from it, so that the flow can still record that it was stopped.
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True) as server:
        url = server.stdout.readline().strip() if server.stdout else ""
        try:
            with temporary_settings({PREFECT_API_URL: url}):
                yield lambda: _wait_for(url)
        finally:
            _send_pending_logs()
            server.terminate()


def _wait_for(url: str) -> None:
    import httpx

    try:
        httpx.get(f"{url}/health", timeout=300, trust_env=False).raise_for_status()
    except httpx.HTTPError as error:
        raise PaperlodeError("The temporary Prefect server did not start: try `prefect server start`.") from error


def _check_configured(url: str) -> None:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if client.api_healthcheck() is not None:
            raise PaperlodeError(f"No Prefect server answers at {url}: start it, or unset PREFECT_API_URL.")


def _send_pending_logs() -> None:
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=10)
    EventsWorker.drain_all(timeout=10)


def _end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def serve() -> None:
    """Print an address, and be the server there until standard input closes."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    listener = socket.create_server(("127.0.0.1", 0), backlog=256)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/api", flush=True)
    os.environ["PREFECT_UI_ENABLED"] = "false"

    import uvicorn
    from filelock import FileLock
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    home = get_current_settings().home
    home.mkdir(parents=True, exist_ok=True)
    starting = FileLock(home / "paperlode-startup.lock")  # two servers cannot create one database at once

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            with starting:
                await super().startup(sockets)

    config = uvicorn.Config(create_app(ephemeral=True, final=True), log_level="error", timeout_graceful_shutdown=2)
    Server(config).run([listener])
