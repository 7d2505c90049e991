import logging

import pytest

from paperlode.errors import PaperlodeError, UsageError

from fake_api import KEY, SIGNATURE, datasets_api
from runs import ids, metadata_row, run, shard_bytes, table, write_times


@pytest.fixture
def api(monkeypatch):
    releases = {
        "2024-01-02": {"s2orc": {"old.gz": shard_bytes([1, 2])}},
        "2024-01-09": {
            "s2orc": {"new.gz": shard_bytes(range(1, 6))},
            "papers": {"p.gz": shard_bytes([metadata_row(1, 2020)])},
        },
    }
    with datasets_api(releases) as server:
        monkeypatch.setenv("PAPERLODE_S2_API_URL", server.url)
        monkeypatch.setenv("S2_API_KEY", KEY)
        yield server


def test_latest_is_pinned_with_its_metadata_and_nothing_leaks(api, lake, caplog):
    caplog.set_level(logging.INFO)
    run("s2://s2orc", lake, only="citations")
    assert table(lake, "papers", "2024-01-09")["year"].to_list() == [2020, None, None, None, None]
    assert not any("x-api-key" in headers for headers in api.downloads)
    assert not run("s2://s2orc", lake, only="citations", release="latest").jobs
    assert "Nothing is new" in caplog.text
    assert "days old" in caplog.text
    written = b"".join(path.read_bytes() for path in write_times(lake)) + caplog.text.encode()
    assert KEY.encode() not in written
    assert SIGNATURE.encode() not in written


def test_a_release_without_papers_is_extracted_without_metadata(api, lake, caplog):
    run("s2://s2orc", lake, only="citations", release="2024-01-02")
    assert ids(lake, release="2024-01-02") == [1, 2]
    assert "nothing for release 2024-01-02" in caplog.text


@pytest.mark.parametrize("honours_range", [True, False])
def test_a_download_survives_breaks_expiry_and_a_busy_server(api, lake, honours_range):
    api.api_faults, api.download_faults, api.honours_range = [429], ["expire", 503, "break"], honours_range
    run("s2://s2orc", lake, only="citations", release="2024-01-02")
    assert ids(lake, release="2024-01-02") == [1, 2]
    assert api.downloads[-1]["Range"]


@pytest.mark.parametrize(
    ("key", "message"), [("wrong", "refused the key in S2_API_KEY"), ("", "put yours in S2_API_KEY")]
)
def test_a_403_is_explained(api, lake, monkeypatch, key, message):
    monkeypatch.setenv("S2_API_KEY", key)
    with pytest.raises(PaperlodeError, match=message):
        run("s2://s2orc", lake)


def test_an_unknown_release_or_dataset_is_named(api, lake):
    with pytest.raises(UsageError, match="no release 2023-01-01: its newest is 2024-01-09"):
        run("s2://s2orc", lake, release="2023-01-01")
    with pytest.raises(PaperlodeError, match="no dataset 's2orc_v2'"):
        run("s2://s2orc_v2", lake)
