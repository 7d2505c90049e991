"""Every record is published, rejected, a duplicate or filtered out."""

import json

import duckdb
import polars as pl
import pytest

import paperlode
from paperlode.errors import PaperlodeError, UsageError
from paperlode.extractors import TABLES
from paperlode.lake.manifests import Counts

from runs import (
    all_rows,
    ids,
    metadata_row,
    record,
    rejects,
    release_record,
    run,
    shard_bytes,
    table,
    write_shard,
    write_times,
)


@pytest.mark.validated
def test_every_table_is_filled_and_read_by_glob(source, lake):
    write_shard(source / "a" / "part-000.gz", [1, 2])
    write_shard(source / "b" / "part-000.gz", [3])
    run([source / "a", source / "b"], lake)
    in_memory = paperlode.extract(paperlode.read(source))
    for name in TABLES:
        glob = f"{lake}/{name}/*/*.parquet"
        assert set(pl.read_parquet(glob)["paper_id"]) == {"1", "2", "3"}, name
        assert duckdb.sql(f"select count(*) from '{glob}'").fetchall() == [(len(in_memory[name]),)]
        assert paperlode.open(lake).scan(name).collect().sort("paper_id", maintain_order=True).equals(in_memory[name])
    assert all(path.name in TABLES or path.name.startswith("_") for path in lake.iterdir())
    pages = list(lake.glob("_validation/*/data_docs/**/*.html"))
    assert len(pages) == len(TABLES) + 1
    assert not any("great-expectations-web-assets" in page.read_text() for page in pages)


def test_counts_add_up(source, lake, tmp_path):
    write_shard(source / "a.gz", [1, "{not json", 2, 1, "", 3, {"corpusid": 9}])
    (wanted := tmp_path / "ids.txt").write_text("1\n10.5555/p2\n")
    run(source, lake, ids=str(wanted))
    assert release_record(lake).counts == Counts(records=6, papers=2, rejects=2, duplicates=1, filtered=1)
    assert [(each["shard"], each["line"]) for each in rejects(lake)] == [
        (str(source / "a.gz"), 2),
        (str(source / "a.gz"), 7),
    ]
    assert ids(lake, "data_sharing") == [1, 2]


@pytest.mark.parametrize(("good", "bad", "fails"), [(5, 10, False), (5, 11, True), (209, 11, False)])
def test_a_shard_fails_on_many_rejects_that_are_also_a_large_share(source, lake, good, bad, fails):
    write_shard(source / "a.gz", [*range(good), *["{"] * bad])
    if fails:
        with pytest.raises(PaperlodeError, match="11 of its 16 records were rejected"):
            run(source, lake, only="references")
    else:
        run(source, lake, only="references")
    assert (len(ids(lake)), len(rejects(lake))) == (0 if fails else good, bad)


def test_a_cut_off_file_publishes_nothing_and_the_others_finish(source, lake):
    write_shard(source / "good.gz", [1, 2])
    (source / "cut.gz").write_bytes(shard_bytes(range(100, 400))[:-200])
    with pytest.raises(PaperlodeError, match=r"cut\.gz"):
        run(source, lake, only="references")
    assert ids(lake) == [1, 2]
    with pytest.raises(PaperlodeError, match="no complete release"):
        paperlode.open(lake)
    write_shard(source / "cut.gz", [3])
    assert list(run(source, lake, only="references").extracted()) == ["cut.gz"]
    assert len(paperlode.open(lake).scan("papers").collect()) == 3


@pytest.mark.parametrize("fault", ["raises", "unstorable"])
def test_a_paper_that_breaks_an_extractor_is_in_no_table(source, lake, monkeypatch, fault):
    from paperlode.citations import extractor

    real = extractor._extract

    def broken(document):
        if document.paper.id == "2" and fault == "raises":
            raise KeyError("odd")
        return {"citations": [{"char_start": 2**40}]} if document.paper.id == "2" else real(document)

    monkeypatch.setattr(extractor, "_extract", broken)
    write_shard(source / "a.gz", [1, 2, 3])
    run(source, lake, only="references")
    run(source, lake, only="sharing")
    assert ids(lake) == ids(lake, "bibliography") == ids(lake, "data_sharing") == [1, 3]
    (reject,) = rejects(lake)
    assert (reject["line"], reject["paper_id"]) == (2, "2")
    assert "citations extractor" in reject["reason"]


def test_rows_do_not_depend_on_shards_batches_or_only(source, lake, tmp_path, monkeypatch):
    write_shard(source / "whole" / "a.gz", range(6))
    run(source / "whole", lake)
    monkeypatch.setattr("paperlode.pipeline.shard_rows.CHUNK_PAPERS", 1)
    write_shard(source / "split" / "a.gz", [5, 0, 3])
    write_shard(source / "split" / "b.gz", [4, 2, 1])
    for only in ("sharing", "software", "references,datasets"):
        run(source / "split", tmp_path / "other", only=only)
    assert all_rows(tmp_path / "other") == all_rows(lake)


@pytest.mark.validated
def test_metadata_is_joined_once_and_kept(source, lake):
    for number in range(4):
        write_shard(source / "text" / f"{number}.gz", [number, number + 10])
    write_shard(
        source / "papers" / "0.gz", [metadata_row(13, 2001), metadata_row(0, 1999), "{", metadata_row(77, 2000)]
    )
    write_shard(source / "papers" / "1.gz", [metadata_row(0, 2000), metadata_row(13, None), metadata_row(2, 2106)])
    run(source / "text", lake, only="citations")
    cluster = run(source / "text", lake, only="citations", metadata=[source / "papers"])
    assert not cluster.extracted()
    assert [name for name, _ in cluster.jobs].count("route-metadata") == 2
    run(source / "text", lake, only="references")
    papers = table(lake, "papers")
    assert dict(papers.drop_nulls("year").select("paper_id", "year").iter_rows()) == {"0": 2000, "13": 2001}
    assert (len(papers), papers["title"].null_count(), papers["venue"].count()) == (8, 0, 3)


def test_limit_and_sample_choose_the_same_papers_every_time(source, lake):
    write_shard(source / "a.gz", [1, 2, 3])
    write_shard(source / "b.gz", [3, 4, 5, 6])
    write_shard(source / "c.gz", range(7, 200))
    run(source, lake, limit=5, only="citations")
    assert ids(lake) == [1, 2, 3, 4, 5]
    run(source, lake, sample=0.2, release="fifth", only="citations")
    run(source, lake, sample=0.5, release="half", only="citations")
    assert 20 < len(ids(lake, release="fifth")) < 60
    assert set(ids(lake, release="fifth")) < set(ids(lake, release="half"))


@pytest.mark.parametrize("other", [{}, {"limit": 1}, {"limit": 2, "sample": 0.5}])
def test_another_selection_is_refused_before_it_writes(source, lake, other):
    write_shard(source / "a.gz", [1, 2, 3])
    run(source, lake, limit=2, only="citations")
    before = write_times(lake)
    with pytest.raises(UsageError, match="was made with --limit 2"):
        run(source, lake, **other)
    assert write_times(lake) == before


def test_single_documents_are_grouped_and_later_ones_leave_the_group_alone(source, lake):
    source.mkdir()
    for number in (1, 2):
        (source / f"{number}.json").write_text(json.dumps(record(number), indent=1))
    (source / "3.xml").write_text("<article><body>")
    (source / "README.md").write_text("Notes")
    assert len(run(source, lake, only="citations").extracted()) == 1
    assert [each["shard"] for each in rejects(lake)] == [str(source / "3.xml")]
    (source / "0.json").write_text(json.dumps(record(4), indent=1))
    assert list(run(source, lake, only="citations").extracted()) == ["0.json"]
    (source / "1.json").write_text(json.dumps(record(1, " Changed."), indent=1))
    run(source / "1.json", lake, only="citations")
    assert ids(lake) == [1, 2, 4]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "dataset"}, "no extractor 'dataset'"),
        ({"sample": 5.0}, "give a fraction"),
        ({"release": "../up"}, "cannot name a release"),
        ({"release": "latest"}, "dated folder"),
        ({"catalogs": ["tools=x.csv"]}, "one of datasets, software"),
        ({"catalogs": ["missing.csv"]}, "missing.csv does not exist"),
        ({"metadata": ["nothing-*.gz"]}, "matches no file"),
        ({"shards": ["b.gz"]}, "matches none"),
        ({"metadata": ["http://127.0.0.1:9/a.gz?Signature=abc"]}, "password or signature"),
        ({"metadata": ["s3://KEY:abc/SECRET@bucket/a.gz"]}, "password or signature"),
    ],
)
def test_a_wrong_call_gets_a_sentence(source, lake, options, message):
    write_shard(source / "a.gz", [1])
    with pytest.raises(UsageError, match=message):
        run(source, lake, **options)
    assert not write_times(lake)


def test_metadata_and_full_text_the_wrong_way_round(source, lake):
    text, papers = write_shard(source / "text.gz", [1]), write_shard(source / "papers.gz", [metadata_row(1, 2000)])
    with pytest.raises(PaperlodeError, match=r"papers\.gz.*--metadata"):
        run(papers, lake)
    with pytest.raises(PaperlodeError, match=r"text\.gz"):
        run(text, lake, metadata=[text], release="other")


def test_failed_downloads_fail_and_become_shards_when_done_again(source, lake):
    source.mkdir()
    for name in ("a.gz", "b.gz"):
        (source / name).write_text("<Error><Code>AccessDenied</Code></Error>")
    with pytest.raises(PaperlodeError, match="None of its records is a paper"):
        run(source, lake, only="citations")
    write_shard(source / "a.gz", [1])
    write_shard(source / "b.gz", [2])
    assert set(run(source, lake, only="citations", prune=True).extracted()) == {"a.gz", "b.gz"}


def test_links_are_followed_and_a_broken_one_fails(source, lake, tmp_path):
    write_shard(source / "a.gz", [1])
    (source / "more").symlink_to(write_shard(tmp_path / "disk" / "b.gz", [2]).parent)
    (source / "loop").symlink_to(source)
    (source / "c.gz").symlink_to(tmp_path / "nowhere")
    with pytest.raises(PaperlodeError, match=r"c\.gz \(No such file"):
        run([source, source / "a.gz"], lake, only="citations")
    assert (ids(lake), release_record(lake).counts.duplicates) == ([1, 2], 0)


@pytest.mark.parametrize("pattern", [".", "**/*.json*", "*"])
def test_a_lake_inside_its_source_is_not_read(tmp_path, monkeypatch, pattern):
    monkeypatch.chdir(write_shard(tmp_path / "papers [v2]" / "a.jsonl.gz", [1]).parent)
    run(pattern, "lake", only="citations")
    assert not run(pattern, "lake", only="citations").jobs
