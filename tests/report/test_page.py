import json
import subprocess
import sys

import lxml.html
import pytest
from small_lakes import FIRST, SECOND, mention, only, paper, store_release

from paperlode.answers.cohort import read_cohort
from paperlode.answers.database import open_database
from paperlode.extractors import EXTRACTORS
from paperlode.lake.store import Store
from paperlode.report import provenance
from paperlode.report.listing import listing, split_at_mention
from paperlode.report.page import render
from paperlode.report.wording import percent
from paperlode.report.years import chart_years


def page_of(lake, cohort=None):
    with open_database(lake, cohort) as database:
        return lxml.html.fromstring(render(database))


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def table_under(page, section, title):
    [figure] = page.xpath("//section[@id=$section]//figure[.//h3=$title]", section=section, title=title)
    return [[cell.text for cell in row] for row in figure.iter("tr")]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    parts = {name: [value] for name, value in provenance.installed_fingerprints().items()} | {"sharing": ["another"]}
    return page_of(store_release(tmp_path_factory.mktemp("lake"), FIRST, SECOND, parts=parts))


def test_headlines_give_the_counts_and_the_interval(page):
    assert words(page.find_class("headlines")[0][0]) == (
        "67% of papers say whether their data are available 4 of 6 95% CI 30.0–90.3%"
    )


def test_every_figure_has_a_chart_and_its_numbers(page):
    figures = page.xpath("//figure")
    assert len(figures) == len(page.xpath("//figure[.//svg and .//table]")) == 32
    assert [row[:2] for row in table_under(page, "sharing", "Data on request, by year")[1:]] == [
        ["2020", "1 of 2"],
        ["2021", "0 of 3"],
        ["No year", "1 of 1"],
    ]
    assert table_under(page, "software", "The top ten of each year")[2] == ["2021", "NewTool (3), R (3), SPSS (1)"]
    assert table_under(page, "sharing", "Where data are deposited")[1][:2] == ["Gene Expression Omnibus", "2 of 2"]


def test_an_entity_opens_to_its_reference_and_one_sentence_a_paper(page):
    [evidence] = page.xpath("//details[@data-names='R r']/div")
    assert "R: A language (2019), by 2 of 2 citing papers" in words(evidence)
    assert [quote.text for quote in evidence.iter("blockquote")] == [f"Paper {id} used " for id in "135"]


def test_the_close_says_which_models_are_not_the_installed_ones(page):
    warned = page.xpath("//div[@class='part'][p[@class='warning']]/h3/text()")
    assert warned == ["Sharing"]
    for model in json.loads(provenance.ACCURACY.read_text("utf-8")).values():
        assert all(measure["score"] in words(page.get_element_by_id("about")) for measure in model["measures"])


def test_every_extractor_has_a_measured_accuracy():
    models = json.loads(provenance.ACCURACY.read_text("utf-8"))
    assert {name for name in models if models[name]["measures"]} == {each.name for each in EXTRACTORS} - {"citations"}


@pytest.mark.parametrize("shards", [[], [{name: [] for name in FIRST}]])
def test_an_empty_lake(tmp_path, shards):
    page = page_of(store_release(tmp_path, *shards))
    assert "There are no papers here" in words(page.body)
    assert not page.xpath("//figure")


def test_one_extractor_leaves_the_rest_not_analysed(tmp_path):
    page = page_of(store_release(tmp_path, only(FIRST, "software_mentions")))
    assert [each.text for each in page.xpath("//header//strong")] == [*["Not analysed"] * 4, "100%", "Not analysed"]
    for section in ("sharing", "dataset", "together"):
        assert "Not analysed" in words(page.get_element_by_id(section))
    assert "Which work is cited for it was not analysed" in words(page.get_element_by_id("software"))


def test_nothing_found_in_papers_without_metadata(tmp_path):
    shard = {name: [] for name in FIRST} | {"papers": [paper("6")], "data_sharing": SECOND["data_sharing"][2:]}
    page = page_of(store_release(tmp_path, shard))
    assert "None found" in words(page.get_element_by_id("software"))
    assert "No paper has a known venue" in words(page.get_element_by_id("sharing"))
    assert "analysed:" not in words(page.body) and "NaN" not in lxml.html.tostring(page, encoding=str)


def test_a_cohort_by_its_own_column(tmp_path):
    (ids := tmp_path / "ours.csv").write_text("Corpus id,Funder\n1,NIH\n2,NIH\n4,ERC\n99,ERC\n")
    lake = store_release(tmp_path / "lake", only(FIRST, "data_sharing"), only(SECOND, "data_sharing"))
    page = page_of(lake, read_cohort(str(ids), ["Funder"]))
    assert "in 3 papers" in page.findtext(".//h1")
    assert "Not found: 1." in words(page.find(".//header"))
    assert table_under(page, "sharing", "By Funder")[2][:2] == ["NIH: Data in a repository", "1 of 2"]


def test_evidence_is_sought_in_later_shards_until_there_is_enough(tmp_path, monkeypatch):
    monkeypatch.setattr("paperlode.answers.scans.BATCH_PAPERS", 1)
    shards = [{"papers": [paper(id)], "software_mentions": [mention(id, "R"), mention(id, f"P{id}")]} for id in "1234"]
    with open_database(store_release(tmp_path, *shards)) as database:
        rows = listing(database, "software", 5).rows
    assert [[quote["paper_id"] for quote in row["evidence"]] for row in rows] == [list("123"), *map(list, "1234")]


def test_a_stray_year_does_not_stretch_the_axis(tmp_path):
    papers = [paper(str(number), year) for number, year in enumerate([1900, 2003, *[2010, 2012] * 150, 2050, None])]
    with open_database(store_release(tmp_path, {"papers": papers})) as database:
        years = chart_years(database)
    assert (years.labels(), years.papers_outside) == (["2010", "2011", "2012", "No year"], 3)


def test_the_mark_is_on_the_whole_word_and_a_long_sentence_is_cut():
    assert split_at_mention("RNA in R (v4).", "R") == ("RNA in ", "R", " (v4).")
    assert split_at_mention("In C++11", "C++") == ("In ", "C++", "11")
    assert list(map(len, split_at_mention("a " * 5000 + "R" + " b" * 5000, "R"))) == [201, 1, 201]


def test_only_none_and_all_are_rounded_to_them():
    shares = [0, 0.0004, 0.034, 0.5, 0.996, 0.9999, 1]
    assert list(map(percent, shares)) == ["0%", "<0.1%", "3.4%", "50%", "99.6%", ">99.9%", "100%"]


def test_the_flow_writes_metrics_and_the_page_to_a_bucket(tmp_path, s3_bucket, prefect_api):
    store_release(tmp_path, only(FIRST))
    code = f"from paperlode.flows.report import report; report(lake={str(tmp_path)!r}, out='{s3_bucket}/out')"
    subprocess.run([sys.executable, "-c", code], check=True)
    store = Store(f"{s3_bucket}/out")
    assert b"in 3 papers" in store.read("report.html")
    assert store.read_parquet("indicators.parquet")["not_analysed"][0].as_py() == 3
