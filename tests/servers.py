"""Real servers for tests, each on a free loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

BIN = Path(sys.executable).parent

# Nothing may reach beyond loopback: no cloud metadata address, no telemetry, no real S3 or Datasets API.
TRIAL_ENVIRONMENT = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "testtesttest",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "PAPERLODE_S2_API_URL": "http://127.0.0.1:9",
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "ORT_DISABLE_TELEMETRY": "1",
    "GX_ANALYTICS_ENABLED": "false",
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url).status_code < 500
    return False


@contextmanager
def background(*command, env=None, log=subprocess.DEVNULL, cwd=None):
    """A process that is killed at the end, with all its children."""
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | (env or {})
    process = subprocess.Popen(
        [str(word) for word in command], env=environment, stdout=log, stderr=log, cwd=cwd, start_new_session=True
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def s3_server(folder, port, user="test"):
    """MinIO, or moto's server where MinIO is not installed."""
    url = f"http://127.0.0.1:{port}"
    if shutil.which("minio"):
        command = [
            "minio",
            "server",
            folder / "data",
            "--address",
            f"127.0.0.1:{port}",
            "--certs-dir",
            folder / "certs",
        ]
    else:
        command = [BIN / "moto_server", "-H", "127.0.0.1", "-p", port]
    env = {
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
        "MINIO_ROOT_USER": user,
        "MINIO_ROOT_PASSWORD": "testtesttest",
    }
    with background(*command, env=env):
        wait_until(lambda: answers(f"{url}/minio/health/cluster"))
        yield url


@contextmanager
def prefect_server(home):
    port = free_port()
    url = f"http://127.0.0.1:{port}/api"
    env = {"PREFECT_HOME": str(home), "PREFECT_API_URL": url}
    with background(BIN / "prefect", "server", "start", "--host", "127.0.0.1", "--port", port, env=env):
        wait_until(lambda: answers(f"{url}/health"))
        yield url
