import pytest

from paperlode.expectations import gate
from paperlode.pipeline import validation_docs


@pytest.fixture(autouse=True)
def skip_validation(request, monkeypatch):
    """Great Expectations costs a second a shard. Tests of other things go without, unless marked `validated`."""
    if not request.node.get_closest_marker("validated"):
        monkeypatch.setattr(gate, "_validate", lambda *_: [])
        monkeypatch.setattr(validation_docs, "build_data_docs", lambda *_: None)


@pytest.fixture
def source(tmp_path):
    return tmp_path / "source"


@pytest.fixture
def lake(tmp_path):
    return tmp_path / "lake"
