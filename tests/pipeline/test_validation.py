import json

import pytest

from paperlode.citations import extractor
from paperlode.errors import PaperlodeError, UsageError

from runs import ids, metadata_row, run, write_shard

pytestmark = pytest.mark.validated


def test_a_corrupted_table_blocks_its_shard_alone(source, lake, monkeypatch):
    real = extractor._extract

    def corrupting(document):
        found = real(document)
        if document.paper.id == "3":
            found["citations"][0]["char_end"] = 10**6
        return found

    monkeypatch.setattr(extractor, "_extract", corrupting)
    write_shard(source / "a.gz", [1])
    write_shard(source / "b.gz", [2, 3])
    with pytest.raises(
        PaperlodeError, match=r'b\.gz: citations failed validation: 1 of 2 rows break "Offsets.*\(row 3\|'
    ):
        run(source, lake, only="citations")
    assert ids(lake) == ids(lake, "citations") == [1]
    assert list(lake.glob("_validation/*/data_docs/validations/citations/*/*/b-*.html"))


def test_a_users_suite_sees_the_joined_metadata(source, lake, tmp_path):
    import great_expectations as gx

    suite = gx.ExpectationSuite("mine", expectations=[gx.expectations.ExpectColumnValuesToNotBeNull(column="year")])
    (file := tmp_path / "suite.json").write_text(json.dumps(suite.to_json_dict()))
    write_shard(source / "a.gz", [1])
    write_shard(source / "b.gz", [2])
    metadata = write_shard(tmp_path / "papers.gz", [metadata_row(1, 2020)])
    with pytest.raises(PaperlodeError, match=r"b\.gz: papers failed validation.*year"):
        run(source, lake, only="citations", metadata=[metadata], suites=[f"papers={file}"])
    assert ids(lake) == ids(lake, "citations") == [1]


def test_a_suite_that_is_none_is_refused(source, lake, tmp_path):
    (file := tmp_path / "suite.json").write_text('{"expectations": [{"type": "expect_wonders", "kwargs": {}}]}')
    with pytest.raises(UsageError, match=r"suite\.json is not a Great Expectations suite"):
        run(write_shard(source / "a.gz", [1]), lake, suites=[f"papers={file}"])
