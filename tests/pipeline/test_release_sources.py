import pytest

from paperlode.errors import UsageError
from paperlode.lake.manifests import Counts, ReleaseRecord, TableCounts
from paperlode.lake.release import age_order
from paperlode.lake.release_sources import resolve
from paperlode.pipeline.checks import drift
from paperlode.pipeline.request import releases_to_backfill
from paperlode.settings import BackfillSettings


@pytest.fixture
def prefix(source):
    for name in ("2024-01-02", "2024-01-09", "2024-02-06", "scratch"):
        (source / name / "text").mkdir(parents=True)
    return str(source)


def test_a_prefix_of_releases_needs_a_choice(prefix):
    assert resolve([prefix], [], "latest") == ("2024-02-06", [f"{prefix}/2024-02-06"], [])
    with pytest.raises(UsageError, match="--release latest"):
        resolve([prefix], [], None)


def test_a_placeholder_stands_for_the_release(prefix):
    found = resolve([prefix + "/{release}/text"], [prefix + "/{release}/meta"], "latest")
    assert found == ("2024-02-06", [f"{prefix}/2024-02-06/text"], [f"{prefix}/2024-02-06/meta"])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["2024-01-02", "2024-01-09", "2024-02-06"]),
        ({"from_release": "2024-01-03", "to_release": "latest"}, ["2024-01-09", "2024-02-06"]),
        ({"to_release": "20240109"}, ["2024-01-02", "2024-01-09"]),
        ({"releases": ["latest", "2024-01-02"]}, ["2024-01-02", "2024-02-06"]),
    ],
)
def test_the_releases_of_a_backfill(prefix, options, expected):
    assert releases_to_backfill(BackfillSettings(sources=[prefix], out="lake", **options)) == expected


def test_an_ambiguous_date_is_refused(prefix):
    with pytest.raises(UsageError, match="written as 2024-01-31"):
        releases_to_backfill(BackfillSettings(sources=[prefix], out="lake", from_release="01/02/2024"))


def test_the_newest_release_is_the_latest_date_or_else_the_last_finished():
    finished = {"2024-02-06": "1", "2024-01-09": "2", "zebra": "3", "ant": "4"}
    records = [ReleaseRecord(name=name, finished_at=time) for name, time in finished.items()]
    assert [record.name for record in sorted(records, key=age_order)] == ["zebra", "ant", "2024-01-09", "2024-02-06"]


@pytest.mark.parametrize(
    ("before", "now", "is_flagged"),
    [
        ((8_000_000, 3_000_000), (200_000, 75_000), True),
        ((8_000_000, 3_000_000), (8_100_000, 3_100_000), False),
        ((8_000_000, 3_000_000), (8_000_000, 1_500_000), True),
        ((20, 12), (12, 3), False),
        ((20, 12), (0, 0), True),
    ],
)
def test_drift_allows_for_chance(before, now, is_flagged):
    old, new = (
        ReleaseRecord(name="r", counts=Counts(papers=papers), tables={"software_mentions": TableCounts(found, found)})
        for papers, found in (before, now)
    )
    assert bool(list(drift(new, old))) == is_flagged
