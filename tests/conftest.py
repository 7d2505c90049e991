import os
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from servers import BIN, TRIAL_ENVIRONMENT, free_port, prefect_server, s3_server

_PREFECT_HOME = tempfile.TemporaryDirectory(prefix="prefect-home-")

for _name in [name for name in os.environ if name.startswith(("AWS_", "PAPERLODE_", "PREFECT_", "S2_"))]:
    del os.environ[_name]
os.environ.update(TRIAL_ENVIRONMENT, PREFECT_HOME=_PREFECT_HOME.name)

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the corpora in ../shared/data, which are not part of the project")
    return SHARED_DATA


@pytest.fixture(scope="session")
def prefect_url(tmp_path_factory):
    with prefect_server(tmp_path_factory.mktemp("prefect")) as url:
        yield url


@pytest.fixture
def prefect_api(prefect_url, monkeypatch):
    """Commands that the test starts report to one shared Prefect server."""
    monkeypatch.setenv("PREFECT_API_URL", prefect_url)
    return prefect_url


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
