import csv
import json
import subprocess
import sys

import bibtexparser
import pyarrow.parquet as pq
import pytest
import rispy
from small_lakes import FIRST, SECOND, only, store_release

from paperlode.answers.exports import export, metrics_folder, write_metrics
from paperlode.answers.output import output_file
from paperlode.answers.questions import opened, query
from paperlode.answers.settings import ExportSettings, Scope
from paperlode.answers.views import METRICS, VIEWS
from paperlode.errors import UsageError
from paperlode.lake.store import Store


@pytest.fixture
def exported(six_papers, tmp_path):
    def run(table, name, format=None):
        export(ExportSettings(lake=six_papers.store.location, table=table, format=format, out=str(tmp_path / name)))
        return tmp_path / name

    return run


def test_a_table_as_csv_and_a_view_as_parquet(exported):
    papers = list(csv.DictReader(exported("papers", "papers.csv").read_text().splitlines()))
    assert [row["paper_id"] for row in papers] == list("123456")
    assert json.loads(papers[0]["fields"]) == ["Biology", "Medicine"]
    entities = pq.read_table(exported("entities", "entities.parquet"))
    assert entities["entity_id"].to_pylist() == ["geo", "ourcorpus", "r", "spss", "newtool"]
    assert entities.schema.field("papers").metadata[b"description"].decode() == VIEWS["entities"].columns["papers"]


def test_the_bibliography_reads_back_without_what_is_no_reference(exported):
    items = json.loads(exported("bibliography", "all.json", "csl").read_text())
    entries = bibtexparser.parse_string(exported("bibliography", "all.bib").read_text()).entries
    records = rispy.loads(exported("bibliography", "all.ris").read_text())
    assert len({item["id"] for item in items}) == len({entry.key for entry in entries}) == len(records) == 6
    assert items[1]["title"] == "R: A language"


def test_scholix(exported, caplog):
    links = [json.loads(line) for line in exported("data_links", "links.jsonl", "scholix").read_text().splitlines()]
    assert links[0] == {
        "LinkPublicationDate": "2024-05-06",
        "LinkProvider": [{"Name": "paperlode"}],
        "RelationshipType": {"Name": "IsSupplementedBy"},
        "Source": {
            "Identifier": {"ID": "10.1000/a", "IDScheme": "doi", "IDURL": "https://doi.org/10.1000/a"},
            "Type": {"Name": "literature"},
            "Title": "Title 1",
            "PublicationDate": "2020",
        },
        "Target": {
            "Identifier": {"ID": "GSE1", "IDScheme": "geo", "IDURL": "https://example.org/GSE1"},
            "Type": {"Name": "dataset"},
            "Publisher": [{"Name": "Gene Expression Omnibus"}],
        },
    }
    assert [(link["RelationshipType"]["Name"], link["Target"]["Identifier"]["IDScheme"]) for link in links[3:]] == [
        ("IsSupplementedBy", "doi"),
        ("References", "pdb"),
        ("IsRelatedTo", "sra"),
    ]
    assert links[-1]["Source"]["Identifier"] == {"ID": "3", "IDScheme": "corpusid"}
    assert "no accession, which Scholix needs: 1" in caplog.text


@pytest.mark.parametrize(
    ("table", "name", "message"),
    [
        ("paper", "out.csv", "no table or view 'paper': choose from papers"),
        ("papers", "out.xlsx", "no format 'xlsx'"),
        ("papers", "out.bib", "is for the table bibliography"),
        ("sharing_statements", "out.csv", "its extractor was left out"),
    ],
)
def test_a_wrong_export_writes_nothing(exported, tmp_path, table, name, message):
    with pytest.raises(UsageError, match=message):
        exported(table, name)
    assert not list(tmp_path.iterdir())


def test_a_failure_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), output_file(str(path)) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_metrics_stay_out_of_the_tables_and_a_cohorts_out_of_the_releases(tmp_path):
    store_release(tmp_path, only(FIRST))
    (ids := tmp_path / "ids.txt").write_text("1\n")
    with opened(Scope(lake=str(tmp_path), cohort=str(ids))) as database:
        assert metrics_folder(database, f"{tmp_path}/_ours") == f"{tmp_path}/_ours"
        for out, message in [(None, "would replace"), (f"{tmp_path}/papers", "among"), (str(tmp_path), "among")]:
            with pytest.raises(UsageError, match=message):
                metrics_folder(database, out)


def test_a_lake_in_a_bucket_is_queried_and_gets_its_metrics(s3_bucket):
    store_release(f"{s3_bucket}/lake", FIRST, SECOND)
    with opened(Scope(lake=f"{s3_bucket}/lake")) as database:
        write_metrics(database, metrics_folder(database, None))
        assert database.rows("FROM duckdb_extensions() WHERE loaded AND extension_name = 'httpfs'") == []
    store = Store(f"{s3_bucket}/lake/_metrics/release=default")
    assert store.children("") == sorted(f"{view.name}.parquet" for view in METRICS)
    assert store.read_parquet("used_together.parquet")["papers"].to_pylist() == [2]


def test_the_newest_release_is_read_unless_one_is_named(tmp_path):
    store_release(tmp_path, FIRST, SECOND, name="2024-02-01")
    store_release(tmp_path, FIRST, name="2024-01-01")
    assert query(tmp_path, "SELECT count(*) FROM papers").item() == 6
    assert query(tmp_path, "SELECT count(*) FROM papers", release="2024-01-01").item() == 3


def test_the_sql_command(cli, six_papers):
    lake = six_papers.store.location
    answer = cli("sql", lake, "-", "--format", "csv", input="SELECT count(*) AS n FROM papers;")
    assert (answer.returncode, answer.stdout, answer.stderr) == (0, "n\n6\n", "")
    wrong = cli("sql", lake, "SELECT nope FROM papers")
    assert (wrong.returncode, wrong.stdout) == (2, "")
    assert wrong.stderr.startswith("paperlode: Binder Error")


def test_reading_a_lake_imports_no_orchestrator():
    code = (
        "import sys, paperlode.cli, paperlode.answers.exports, paperlode.report;"
        "assert not {'prefect', 'dask', 'distributed', 'great_expectations'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
