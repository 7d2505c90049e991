import gzip
import io

import pytest

from paperlode.errors import PaperlodeError
from paperlode.readers import METADATA_SCHEMA, read_metadata

from records import json_lines, s2orc_record

ROW = {
    "corpusid": 5,
    "externalids": {"DOI": "10.5555/ABC", "PubMed": "31", "PubMedCentral": "6", "ArXiv": None},
    "title": "Pond\n life",
    "venue": "",
    "journal": {"name": "Pond Letters", "pages": "\n 1-2\n"},
    "year": 2011,
    "s2fieldsofstudy": [{"category": "Biology", "source": source} for source in ("external", "s2-fos-model")],
}
EXPECTED = dict.fromkeys(METADATA_SCHEMA.names) | {
    "paper_id": "5",
    "doi": "10.5555/abc",
    "pmid": "31",
    "pmcid": "PMC6",
    "title": "Pond life",
    "year": 2011,
    "venue": "Pond Letters",
    "fields": ["Biology"],
}


def rows_of(data):
    return [row for batch in read_metadata(io.BytesIO(data), "input") for row in batch.to_pylist()]


def test_the_papers_dataset():
    assert rows_of(gzip.compress(json_lines([ROW, ROW]))) == [EXPECTED, EXPECTED]


def test_the_2020_metadata():
    row = {"paper_id": "5", "doi": "10.5555/ABC", "pubmed_id": "31", "pmc_id": "PMC6", "title": "Pond life"}
    row |= {"year": 2011, "venue": None, "journal": "Pond Letters", "mag_field_of_study": ["Biology"], "abstract": "A."}
    assert rows_of(json_lines([row, row])) == [EXPECTED, EXPECTED]


def test_cord19_has_a_row_for_each_file_of_a_paper():
    table = "\ufeffcord_uid,sha,title,doi,pmcid,pubmed_id,license,publish_time,journal\r\n"
    table += (
        'u1,aa; bb,"Pond\nlife",https://doi.org/10.5555/ABC,PMC6,31.0,cc-by,2011-03-01,Pond Letters\r\nu2,,Bare\r\n'
    )
    expected = EXPECTED | {"fields": None, "license": "cc-by"}
    assert rows_of(table.encode()) == [expected | {"paper_id": paper_id} for paper_id in ("aa", "bb", "PMC6")]


def test_cord19_as_a_spreadsheet_saves_it():
    (row,) = rows_of(b"Papers\n\nPublish_Time; CORD_UID; SHA\n21.03.2011; u1; aa\n")
    assert (row["paper_id"], row["year"]) == ("aa", 2011)


def test_odd_values_are_nulled_and_bad_lines_can_be_counted():
    odd = {"corpusid": 6, "year": 2106, "title": "\ud800", "externalids": [], "venue": {}, "s2fieldsofstudy": "x"}
    rows = rows_of(b"{broken\n" + json_lines([ROW, odd, [], {"title": "No id"}]) + b"\xff\n")
    assert [row["paper_id"] for row in rows] == [None, "5", "6", None, None, None]
    assert {name for name, value in rows[2].items() if value} == {"paper_id", "title"}


def test_batches_are_bounded():
    batches = read_metadata(io.BytesIO(json_lines([{"corpusid": 1, "year": 2001}]) * 20_001), "input")
    assert [len(batch) for batch in batches] == [20_000, 1]


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (json_lines([s2orc_record()]), "holds full text"),
        (json_lines([{"corpusid": 1, "abstract": "We went."}]), "has no row of metadata"),
        (b"id,year\n1,2001\n", "has no row of metadata"),
        (b"cord_uid,title\n", "has no column `sha` or `pmcid`"),
        (b"<article/>", "is a single document"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(data, fault):
    with pytest.raises(PaperlodeError, match=f"^input {fault}: --metadata takes"):
        rows_of(data)
