"""A run does what changed, and ends with the rows of a run from nothing."""

import itertools
import random
import shutil

import pytest

import paperlode
from paperlode.errors import PaperlodeError
from paperlode.lake import housekeeping
from paperlode.lake.release import Release
from paperlode.lake.store import Store
from paperlode.rows import Extraction

from runs import all_rows, ids, metadata_row, record, release_record, run, table, write_shard, write_times


@pytest.fixture
def catalog(tmp_path):
    (path := tmp_path / "mine.csv").write_text("id,name\nmy-net,ImageNet\n")
    return path


def test_a_second_run_writes_nothing(source, lake):
    write_shard(source / "a.gz", [1, 2])
    run(source, lake)
    before = write_times(lake)
    assert not run(source / ".." / source.name, lake).jobs
    assert write_times(lake) == before


def test_a_catalogue_remakes_only_the_tables_that_depend_on_it(source, lake, catalog):
    write_shard(source / "a.gz", [1, 2])
    run(source, lake)
    before = write_times(lake)
    assert run(source, lake, catalogs=[catalog]).extracted() == {"a.gz": ("datasets", "software")}
    changed = {
        path.parts[-3] for path, time in write_times(lake).items() if path.suffix == ".parquet" and before[path] != time
    }
    assert changed == {"dataset_mentions", "software_mentions"}
    assert set(table(lake, "dataset_mentions")["entity_id"]) == {"my-net", "gene-expression-omnibus"}
    assert not run(source, lake, catalogs=[shutil.move(catalog, catalog.with_name("moved.csv"))]).jobs


def test_shards_of_different_versions_are_not_read_together_unless_accepted(source, lake, catalog):
    write_shard(source / "a.gz", [1])
    write_shard(source / "b.gz", [2])
    run(source, lake)
    with pytest.raises(PaperlodeError, match="datasets extractor differs from shard to shard"):
        run(source / "a.gz", lake, catalogs=[catalog])
    with pytest.raises(PaperlodeError, match="mixes shards"):
        paperlode.open(lake, "default")
    housekeeping.accept(Release(Store(str(lake)), "default"))
    with pytest.warns(UserWarning, match="mixes shards"):
        paperlode.open(lake)


def test_rows_go_only_under_prune(source, lake):
    write_shard(source / "a.gz", [1])
    gone = write_shard(source / "b.gz", [2])
    run(source, lake, only="references")
    gone.unlink()
    run(source, lake, only="references")
    assert ids(lake, "bibliography") == [1, 2]
    run(source, lake, only="references", prune=True)
    assert ids(lake, "bibliography") == [1]
    assert not list(lake.rglob("b-*"))


def test_an_id_in_two_shards_is_kept_from_the_first_and_comes_back_when_that_goes(source, lake):
    write_shard(source / "b.gz", [record(1, " From b."), 2])
    run(source, lake, only="references")
    from_b = table(lake, "papers")["content_hash"][0]
    first = write_shard(source / "a.gz", [1, 3])
    run(source, lake, only="references")
    assert ids(lake) == ids(lake, "bibliography") == [1, 2, 3]
    assert table(lake, "papers")["content_hash"][0] != from_b
    assert (release_record(lake).counts.duplicates, release_record(lake).in_two_shards) == (1, 1)
    first.unlink()
    run(source, lake, only="references", prune=True)
    assert ids(lake) == ids(lake, "bibliography") == [1, 2]
    assert table(lake, "papers")["content_hash"][0] == from_b


def test_a_new_release_extracts_only_the_papers_that_changed(source, lake, tmp_path, monkeypatch):
    for shard in range(4):
        write_shard(source / "2024-01-02" / f"{shard}.gz", range(shard, 40, 4))
    run(source, lake, release="latest")
    papers = [*range(3, 38), record(1, " We also used MATLAB."), 50]
    for shard in range(5):
        write_shard(source / "2024-01-09" / f"new-{shard}.gz", [*papers[shard::5], 7])
    run(source, tmp_path / "from-nothing", release="latest")

    extracted, findings = [], Extraction.findings
    monkeypatch.setattr(
        Extraction,
        "findings",
        lambda self, paper, hash, skip: (skip or extracted.append(paper.id), findings(self, paper, hash, skip))[1],
    )
    run(source, lake, release="latest")
    assert sorted(extracted) == ["1", "50"]
    assert all_rows(lake, "2024-01-09") == all_rows(tmp_path / "from-nothing", "2024-01-09")
    assert len(list(lake.glob("bibliography/release=2024-01-09/*"))) == 5
    assert not [path for path in lake.glob("_staging/**/*") if path.is_file()]
    assert paperlode.open(lake).release == "2024-01-09"
    assert ids(lake, release="2024-01-02") == list(range(40))


def test_a_new_release_name_keeps_the_old_rows_and_reuses_what_the_change_leaves_alone(source, lake, catalog, tmp_path):
    write_shard(source / "a.gz", [1, 2])
    run(source, lake, release="before")
    run(source, lake, release="after", catalogs=[catalog])
    run(source, tmp_path / "other", catalogs=[catalog])
    assert all_rows(lake, "after") == all_rows(tmp_path / "other") != all_rows(lake, "before")
    assert release_record(lake, "after").counts.reused == 2


def test_a_release_that_shrank_is_flagged_until_accepted(source, lake):
    write_shard(source / "2024-01-02" / "a.gz", range(200))
    write_shard(source / "2024-01-09" / "a.gz", range(20))
    run(source, lake, release="2024-01-02", only="citations")
    for _ in range(2):
        with pytest.raises(PaperlodeError, match="has 20 papers, and release 2024-01-02 had 200"):
            run(source, lake, release="latest", only="citations")
    assert paperlode.open(lake).release == "2024-01-02"
    assert housekeeping.beyond_newest(Store(str(lake)), 1) == []
    housekeeping.accept(Release(Store(str(lake)), "2024-01-09"))
    run(source, lake, release="latest", only="citations")
    assert paperlode.open(lake).release == "2024-01-09"
    assert housekeeping.beyond_newest(Store(str(lake)), 1) == ["2024-01-02"]
    housekeeping.drop(Store(str(lake)), "2024-01-02")
    assert not [path for path in write_times(lake) if "2024-01-02" in str(path)]


@pytest.mark.parametrize("seed", range(4))
def test_any_history_of_runs_ends_as_a_run_from_nothing(source, lake, tmp_path, seed):
    chance = random.Random(seed)
    metadata = [write_shard(tmp_path / "papers.gz", [metadata_row(number, 2000 + number) for number in range(12)])]
    write_shard(source / "m.gz", [0])
    for step in range(6):
        path = source / f"{chance.choice('abyz')}.gz"
        if path.exists() and chance.random() < 0.4:
            path.unlink()
        else:
            write_shard(path, [record(number, f" Step {step}.") for number in chance.sample(range(12), 4)])
        run(source, lake, only="references", prune=True, metadata=metadata if chance.random() < 0.5 else None)
    run(source, lake, only="references", metadata=metadata)
    run(source, tmp_path / "other", only="references", metadata=metadata)
    assert all_rows(lake) == all_rows(tmp_path / "other")


class Killed(BaseException):
    pass


def test_a_run_that_stops_at_any_write_never_shows_a_row_twice_and_resumes(source, lake, tmp_path, monkeypatch):
    metadata = [write_shard(tmp_path / "papers.gz", [metadata_row(number, 2000 + number) for number in range(9)])]
    options = {"only": "references", "metadata": metadata, "prune": True}
    write_shard(source / "b.gz", [1, 2, 3])
    write_shard(source / "c.gz", [4, 5])
    gone = write_shard(source / "d.gz", [6, 7])
    run(source, lake, release="old", **options)
    run(source, lake, **options)
    gone.unlink()
    write_shard(source / "a.gz", [2, 4, 6])
    write_shard(source / "c.gz", [5, 8])
    run(source, tmp_path / "undisturbed", **options)
    expected = all_rows(tmp_path / "undisturbed")

    for stop in itertools.count():
        attempt, writes = shutil.copytree(lake, tmp_path / f"attempt-{stop}"), itertools.count()

        def stopping(method, writes=writes, stop=stop):
            def write(*arguments):
                if next(writes) >= stop and "_locks" not in str(arguments[1]):
                    raise Killed
                return method(*arguments)

            return write

        with monkeypatch.context() as patch:
            patch.setattr(Store, "_put", stopping(Store._put))
            patch.setattr(Store, "delete", stopping(Store.delete))
            try:
                run(source, attempt, **options)
                break
            except Killed:
                pass
        for name in ("papers", "bibliography"):
            assert len(ids(attempt, name)) == len(set(ids(attempt, name))), stop
        run(source, attempt, **options)
        assert all_rows(attempt) == expected, stop
    assert stop > 30


def test_a_changed_shard_keeps_the_tables_that_only_does_not_name(source, lake):
    write_shard(source / "a.gz", [1])
    run(source, lake, only="references,sharing")
    write_shard(source / "a.gz", [1, 2])
    run(source, lake, only="sharing")
    assert ids(lake, "bibliography") == ids(lake, "data_sharing") == [1, 2]


def test_a_moved_folder_is_not_extracted_again(source, lake, tmp_path):
    write_shard(source / "a.gz", [1])
    run(source, lake, only="citations")
    assert not run(source.rename(tmp_path / "moved"), lake, only="citations").jobs
    assert [shard.location for shard in release_record(lake).shards.values()] == [str(tmp_path / "moved" / "a.gz")]


def test_a_lost_file_is_noticed_not_reused_and_made_again(source, lake):
    write_shard(source / "a.gz", [1])
    write_shard(source / "b.gz", [2])
    run(source, lake, only="citations", release="old")
    next(lake.glob("citations/*/b-*")).unlink()
    with pytest.raises(PaperlodeError, match="has lost 1 files"):
        paperlode.open(lake).scan("citations")
    run(source, lake, only="citations", release="new")
    assert list(run(source, lake, only="citations", release="old").extracted()) == ["b.gz"]
    assert ids(lake, "citations", "old") == ids(lake, "citations", "new") == [1, 2]


def test_a_shard_waits_while_another_cannot_give_up_their_shared_paper(source, lake, monkeypatch):
    write_shard(source / "b.gz", [1, 2])
    run(source, lake, only="citations")
    write_shard(source / "a.gz", [1])
    upload = Store.upload

    def failing(store, file, path):
        if "/b-" in path:
            raise PaperlodeError("The disk is full.")
        upload(store, file, path)

    with monkeypatch.context() as patch, pytest.raises(PaperlodeError, match="It waits until b"):
        patch.setattr(Store, "upload", failing)
        run(source, lake, only="citations")
    assert ids(lake) == [1, 2]
    run(source, lake, only="citations")
    assert ids(lake) == ids(lake, "citations") == [1, 2]


def test_a_trial_displaces_no_release(source, lake):
    write_shard(source / "2024-01-02" / "a.gz", [1, 2, 3])
    run(source / "2024-01-02", lake, only="citations", release="gold")
    run(source, lake, only="citations", release="latest")
    run(source, lake, only="citations", release="2024-01-02-trial", limit=1)
    assert paperlode.open(lake).release == "2024-01-02"
    assert housekeeping.beyond_newest(Store(str(lake)), 1) == []
