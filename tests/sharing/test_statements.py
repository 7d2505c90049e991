import random

import pytest

from paperlode.paper import Block, Paper
from paperlode.schemas.sharing import TABLES
from paperlode.training.sharing.labelled import as_glued_paper, as_paper

STATEMENTS = [
    ("All sequencing data are in GEO under accession GSE71234.", "open_repository", True),
    ("Our data and scripts are available at https://github.com/lee/moths.", "open_repository", True),
    ("The genotypes were deposited in dbGaP (phs004321).", "controlled_repository", True),
    ("The measurements are available from the corresponding author on request.", "on_request", False),
    ("The measurements will be made available in Dryad after publication.", "future", False),
    ("The reads will be deposited in the Sequence Read Archive.", "future", False),
    ("The interviews cannot be shared, for reasons of confidentiality.", "not_available", False),
    ("All data are in the supplement.", "in_article", False),
    ("The data were downloaded from GEO (GSE4321).", "third_party", False),
    ("The reanalysis is available from the Copernicus Climate Data Store.", "third_party", False),
    ("Not applicable.", "not_applicable", False),
    ("Reads were deposited in GEO (GSE71234). Other data are available on request.", "open_repository", True),
    ("The data are not public. They can be had from the authors on request.", "on_request", False),
]


def unmarked(row):
    """Glued back matter in which the reader saw no heading."""
    text = f"We thank the staff.Data availability statement{row['text']}Conflicts of interestThe data are our own."
    return Paper("1", text, [Block(0, len(text), "back_matter")])


@pytest.mark.parametrize("form", [as_paper, as_glued_paper, unmarked])
@pytest.mark.parametrize(("text", "availability", "shares"), STATEMENTS)
def test_the_papers_row(run, form, text, availability, shares):
    tables = run(form({"doc": "1", "text": text, "label": availability}))
    (paper,) = tables["data_sharing"]
    assert (paper["has_statement"], paper["availability"], paper["shares_data"]) == (True, availability, shares)
    assert (paper["score"] >= 0.5) == shares
    assert all(row["sentence"] in text for row in tables["sharing_statements"])


def test_data_and_code_in_one_sentence(run):
    tables = run("Our code is available at https://github.com/lee/moths, and the data are available on request.")
    said = [(row["subject"], row["availability"], row["urls"]) for row in tables["sharing_statements"]]
    assert said == [("data", "on_request", []), ("code", "open_repository", ["https://github.com/lee/moths"])]
    assert tables["data_sharing"][0]["code_urls"] == ["https://github.com/lee/moths"]


@pytest.mark.parametrize(
    "text",
    [
        "Our analysis code is archived at https://doi.org/10.5281/zenodo.7654321.",
        "The code to analyse the data is available at https://github.com/lee/moths.",
    ],
)
def test_code_is_not_data(run, text):
    (paper,) = run(text)["data_sharing"]
    assert (paper["shares_code"], paper["shares_data"], paper["availability"]) == (True, False, None)


def test_an_address_in_a_footnote(run):
    body, notes = "We make our code publicly available. 2", "1 https://example.org/a 2 https://github.com/lee/moths"
    blocks = [Block(0, len(body), "paragraph"), Block(len(body) + 1, len(body) + 1 + len(notes), "back_matter")]
    assert run(Paper("1", f"{body}\n{notes}", blocks))["data_sharing"][0]["code_urls"] == [
        "https://github.com/lee/moths"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Follow-up data were available for 90 patients.",
        "We parsed the text with a toolkit by Lee et al. (2019), available at https://github.com/lee/parser.",
        "We used the implementation available at https://github.com/lee/tagger.",
        "The study was preregistered at https://osf.io/x1y2z.",
    ],
)
def test_no_statement(run, text):
    tables = run(text)
    assert tables["sharing_statements"] == []
    assert not any(value for name, value in tables["data_sharing"][0].items() if name != "score")


def test_rows_fit_their_tables_whatever_the_text(run):
    parts = (
        "GSE71234|PDB|4MEY|GenBank|KX123456-KX123460|Data availability|Funding|:|.|(|)| | | |\n|İ|é|😀|7|deposited in"
    )
    parts += "|The data are available|on request|code|https://osf.io/x1y2z|10.5281/zenodo.123|www.|accession|and|Zenodo"
    generator = random.Random(0)
    for _ in range(150):
        text = "".join(generator.choices(parts.split("|"), k=generator.choice([3, 30, 300])))
        cut, kinds = generator.randrange(len(text)), generator.choices(["paragraph", "back_matter", "table"], k=2)
        tables = run(Paper("1", text, [Block(0, cut, kinds[0]), Block(cut, len(text), kinds[1])]))
        assert len(tables["data_sharing"]) == 1
        for table in TABLES:
            rows = [{"paper_id": "1", **row} for row in tables[table.name]]
            assert len({tuple(row[name] for name in table.key) for row in rows}) == len(rows)
            for row in rows:
                assert set(row) == set(table.names)
                assert not table.quote or row[table.quote] == text[row["char_start"] : row["char_end"]] != ""
                for column in table.columns:
                    value = row[column.name]
                    assert value is not None or not column.required
                    assert value is None or not column.values or value in column.values
                    assert not column.bounds or column.bounds[0] <= value <= column.bounds[1]


def test_each_subject_has_its_own_address(run):
    tables = run("We release our dataset at https://example.org/moths and code at https://github.com/lee/moths.")
    urls = {row["subject"]: row["urls"] for row in tables["sharing_statements"]}
    assert urls == {"data": ["https://example.org/moths"], "code": ["https://github.com/lee/moths"]}


@pytest.mark.parametrize(
    ("text", "availability"),
    [("All data are in the supplement.", "in_article"), ("No new data were created in this study.", "not_applicable")],
)
def test_a_statement_needs_no_heading(run, text, availability):
    assert run(f"We counted moths. {text}")["data_sharing"][0]["availability"] == availability
