from pathlib import Path

import pytest

import paperlode
from paperlode.extractors import TABLES

from runs import write_shard


def test_a_string_gives_every_table():
    tables = paperlode.extract("Data were analysed in R. A test was run using SPSS version 22.")
    assert {name: frame.columns for name, frame in tables.items()} == {
        name: [*each.names] for name, each in TABLES.items()
    }
    assert tables["software_mentions"]["sentence"][-1] == "A test was run using SPSS version 22."


def test_reading_is_lazy_and_warns_of_a_bad_line(tmp_path):
    papers = paperlode.read(write_shard(tmp_path / "a.gz", [1, "{", 2]))
    assert next(papers).id == "1"
    with pytest.warns(UserWarning, match=r"a\.gz, line 2 was skipped"):
        assert next(papers).id == "2"


@pytest.mark.parametrize("wrong", ["part-000.gz", Path("part-000.gz"), {"corpusid": 1}, b"text"])
def test_what_is_neither_text_nor_paper_is_refused(wrong):
    with pytest.raises((TypeError, ValueError), match=r"paperlode\.read"):
        paperlode.extract(wrong)


def test_empty_cells_keep_their_place_among_references():
    rows = paperlode.parse_references([None, float("nan"), "Writer, A. 2016. A title. A Journal 3, 1-9."])
    assert [row["is_reference"] for row in rows] == [False, False, True]
