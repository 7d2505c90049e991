import os
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from servers import BIN, answers, background, free_port, s3_server, wait_until

_PREFECT_HOME = tempfile.TemporaryDirectory(prefix="prefect-home-")

# No test may reach beyond loopback: no cloud metadata address, no telemetry, no real S3, Prefect or Datasets API.
for _name in [name for name in os.environ if name.startswith(("AWS_", "PAPERLODE_", "PREFECT_", "S2_"))]:
    del os.environ[_name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
    AWS_ACCESS_KEY_ID="test",
    AWS_SECRET_ACCESS_KEY="testtesttest",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    PAPERLODE_S2_API_URL="http://127.0.0.1:9",
    DO_NOT_TRACK="1",
    PREFECT_HOME=_PREFECT_HOME.name,
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    ORT_DISABLE_TELEMETRY="1",
    GX_ANALYTICS_ENABLED="false",
)

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the corpora in ../shared/data, which are not part of the project")
    return SHARED_DATA


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    port = free_port()
    url = f"http://127.0.0.1:{port}/api"
    env = {
        "PREFECT_HOME": str(tmp_path_factory.mktemp("prefect")),
        "PREFECT_API_URL": url,
        "PREFECT_SERVER_SERVICES_SCHEDULER_RECENT_DEPLOYMENTS_LOOP_SECONDS": "2",
    }
    with background(BIN / "prefect", "server", "start", "--host", "127.0.0.1", "--port", port, env=env):
        wait_until(lambda: answers(f"{url}/health"))
        yield url


@pytest.fixture
def prefect_api(prefect_server, monkeypatch):
    """Commands that the test starts report to one shared Prefect server."""
    monkeypatch.setenv("PREFECT_API_URL", prefect_server)
    return prefect_server


@pytest.fixture(scope="session")
def s3_endpoint(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3"), free_port()) as url:
        yield url


@pytest.fixture
def s3_bucket(s3_endpoint, monkeypatch):
    """The s3:// URL of an empty bucket, with the environment pointing at its server."""
    import s3fs

    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_endpoint)
    name = f"bucket-{uuid.uuid4().hex[:12]}"
    s3fs.S3FileSystem(endpoint_url=s3_endpoint, key="test", secret="testtesttest").mkdir(name)
    return f"s3://{name}"


@pytest.fixture
def cli():
    """Run the installed command."""

    def run(*arguments, **options):
        return subprocess.run([BIN / "paperlode", *map(str, arguments)], capture_output=True, text=True, **options)

    return run
