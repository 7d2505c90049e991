"""The commands that need no server."""

import json

from runs import ids, run, write_shard, write_times


def test_a_dry_run_says_what_and_why_and_writes_nothing(cli, tmp_path):
    source, lake = tmp_path / "source", tmp_path / "lake"
    write_shard(source / "a.gz", [1])
    write_shard(source / "b.gz", [2])
    run(source, lake, only="citations")
    write_shard(source / "b.gz", [2, 3])
    write_shard(source / "c.gz", [4])
    before = write_times(lake)
    plan = cli("run", source, "--out", lake, "--only", "citations", "--dry-run").stdout
    assert "2 shards to do, 1 up to date" in plan
    assert "b.gz: its input changed" in plan
    assert "c.gz: it is not published" in plan
    assert "Estimate" in plan
    assert write_times(lake) == before


def test_a_wrong_call_exits_2_with_one_sentence(cli, tmp_path, prefect_api):
    result = cli("run", tmp_path / "*.gz", "--out", tmp_path / "lake")
    assert (result.returncode, result.stderr) == (2, f"paperlode: {tmp_path}/*.gz matches no file: check the path.\n")


def test_status_and_drop(cli, tmp_path):
    shard, lake = write_shard(tmp_path / "a.gz", [1, "{"]), tmp_path / "lake"
    for release in ("2024-01-09", "2024-01-02"):
        run(shard, lake, release=release, only="citations")
    newest, *details = cli("status", lake).stdout.splitlines()
    assert newest.startswith("Release 2024-01-09: complete")
    assert newest.endswith("read by default")
    assert "1 papers, 1 rejects" in details[1]
    assert cli("drop", lake, "2024-01-09").returncode == 2
    assert cli("drop", lake, "--keep", 1).stdout == "Dropped release 2024-01-02.\n"
    assert [each["name"] for each in json.loads(cli("status", lake, "--json").stdout)] == ["2024-01-09"]
    assert ids(lake, release="2024-01-09") == [1]
