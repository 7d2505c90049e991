import os
from pathlib import Path

import pytest

# No test may reach beyond loopback: no cloud metadata address, no telemetry, no real S3 or Datasets API.
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
    AWS_ACCESS_KEY_ID="test",
    AWS_SECRET_ACCESS_KEY="testtesttest",
    PAPERLODE_S2_API_URL="http://127.0.0.1:9",
    DO_NOT_TRACK="1",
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
