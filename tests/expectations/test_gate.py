import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import paperlode
from paperlode.expectations.gate import Gate, ValidationError
from paperlode.extractors import EXTRACTORS, TABLES
from paperlode.resources import Resources
from paperlode.rows import Extraction, to_arrow

from runs import write_shard


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return next(paperlode.read(write_shard(tmp_path_factory.mktemp("source") / "a.gz", [1])))


@pytest.fixture(scope="module")
def findings(paper):
    return Extraction(EXTRACTORS, Resources()).findings(paper, "hash")


def check(name, rows, paper, suites=()):
    gate = Gate(TABLES[name], suites)
    gate.add(to_arrow(TABLES[name], [{name: rows}]), {paper.id: paper})
    gate.check()
    return gate.results


@pytest.mark.parametrize(
    ("name", "change", "rule"),
    [
        ("papers", {"year": 2106}, "year is from"),
        ("citations", {"ref_id": "b99"}, "one of the paper's entries"),
        ("citations", {"char_start": -1}, "Offsets are in order"),
        ("dataset_mentions", {"mention": "Imagenet"}, "mention is the text at its offsets"),
        ("software_mentions", {"role": "admired"}, "role is one of"),
        ("software_mentions", {"entity_id": None}, "entity_id is never null"),
        ("software_mentions", {"score": float("nan")}, "score is"),
        ("bibliography", {"spans": [{"label": "title", "start": 0, "end": 999}]}, "inside raw"),
        ("sharing_statements", {"score": 1.5}, "score is from 0 to 1"),
        ("data_sharing", {"paper_id": "2"}, "paper_id is in papers"),
    ],
)
def test_a_corrupted_row_is_stopped(paper, findings, name, change, rule):
    with pytest.raises(ValidationError, match=rule):
        check(name, [findings[name][0] | change], paper)


def test_a_repeated_key_is_stopped_even_where_it_is_null(paper, findings):
    with pytest.raises(ValidationError, match="No two rows"):
        check("data_links", [findings["data_links"][0] | {"accession": None}] * 2, paper)


def test_an_empty_table_passes(paper):
    assert check("citations", [], paper) == []


def test_an_expectation_on_a_missing_column_fails(paper, findings, tmp_path):
    expectation = {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "yaer"}}
    (suite := tmp_path / "suite.json").write_text(json.dumps({"expectations": [expectation]}))
    with pytest.raises(ValidationError, match="yaer"):
        check("papers", findings["papers"], paper, [suite])


def test_threads_validate_their_own_rows(paper, findings):
    def count_checked(size):
        rows = [findings["papers"][0] | {"paper_id": str(number), "year": 1} for number in range(size)]
        with pytest.raises(ValidationError) as error:
            check("papers", rows, paper)
        return f"{size} of {size} rows" in str(error.value)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(count_checked, range(1, 9)))
