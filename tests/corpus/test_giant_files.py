import csv
import gzip
import io
import json

import polars as pl
import pytest
from lxml import etree

from paperlode.corpus.giant.formats import write_strings
from paperlode.corpus.giant.sources import read_bibliography
from paperlode.corpus.giant.styles import Style
from paperlode.corpus.giant.synthesis import as_example
from paperlode.errors import UsageError

RECORD = {
    "id": "10.1000/x_1",
    "type": "paper-conference",
    "title": "Salt & silt in Åland",
    "container-title": "Coastal Workshop",
    "page": "3-9",
    "DOI": "10.1000/x_1",
    "author": [{"family": "Müller", "given": "Eva"}, {"literal": "Tide Group"}],
    "issued": {"date-parts": [[2014, 5]]},
}
CROSSREF = {
    "DOI": "10.1000/x_1",
    "type": "proceedings-article",
    "title": ["Salt &amp; <i>silt</i> in Åland"],
    "container-title": ["Coastal Workshop"],
    "page": "3-9",
    "author": [{"family": "Müller", "given": "Eva", "affiliation": []}, {"name": "Tide Group"}],
    "issued": {"date-parts": [[2014, 5]]},
}
BIBTEX = r"""% My library
@string{cw = "Coastal Workshop"}
@InProceedings{10.1000/x_1, Title = {Salt & silt in {\AA}land}, crossref = {cw14}, pages = {3--9},
  author = {M{\"u}ller, Eva and others}, doi = {10.1000/x\_1}}
@proceedings{cw14, title = cw, year = 2014, month = may}
"""


def read(content):
    return list(read_bibliography(io.BytesIO(content.encode() if isinstance(content, str) else content), "file"))


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([RECORD], indent=2),
        "\ufeff\r\n" + json.dumps(RECORD) + "\r\n\r\n",
        gzip.compress(json.dumps(RECORD).encode()),
        json.dumps({"status": "ok", "message": CROSSREF}, indent=1),
        json.dumps({"message": {"items": [CROSSREF]}}),
    ],
)
def test_json_in_any_wrapping_gives_the_same_record(content):
    assert read(content) == [RECORD]


def test_bibtex_with_macros_accents_and_a_cross_reference():
    assert read(BIBTEX)[0] == RECORD | {"author": RECORD["author"][:1]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"title": "A"}\n{"title": \n', "line 2: not valid JSON"),
        ('[{"title": "A"}, {"author": "Eva"}]', "item 2 is not a CSL-JSON item"),
        ("\n@book{a, title = {A}}\n@book{b, title = {B\n@book{c, title = {C}}", "line 3: this BibTeX entry"),
        ("Müller, E. (2014). Salt.", "holds no CSL-JSON"),
        ("@book{a, title = {Å}}".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(content, message):
    with pytest.raises(UsageError, match=message):
        read(content)


def test_tagged_formats_keep_text_as_text(tmp_path):
    record = RECORD | {"title": "a < b & </title>", "DOI": "=1+1"}
    example = as_example(Style("apa").render(record), record, "apa")
    write_strings([example], "grobid", tmp_path / "a.xml")
    write_strings([example], "giant", tmp_path / "a.csv")
    [bibl] = etree.parse(tmp_path / "a.xml").iter("{*}bibl")
    [row] = csv.DictReader((tmp_path / "a.csv").read_text("utf-8").splitlines())
    tagged = etree.fromstring(f"<row>{row['citationStringAnnotated']}</row>")
    assert "".join(bibl.itertext()) == "".join(tagged.itertext()) == example.text
    assert bibl.find("{*}title[@level='m']").text == tagged.find("container-title").text == "Coastal Workshop"
    assert not row["doi"].startswith("=")


def test_the_flow_writes_every_format(cli, prefect_api, tmp_path):
    (tmp_path / "library.bib").write_text(BIBTEX)
    options = "--style apa --style ieee --form s2orc-older --format parquet,jsonl,giant,grobid --workers 1 --overwrite"
    done = cli("corpus", "giant", "library.bib", "--out", "corpus", *options.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["strings"] == 4
    names = {path.name for path in (tmp_path / "corpus").iterdir()}
    assert names == {"parquet", "jsonl", "giant", "grobid", "_corpus", "_summary.json"}
    rows = pl.read_parquet(tmp_path / "corpus/parquet/*.parquet").filter(type="paper-conference", style="apa")
    assert rows["text"][0][rows["printed_start"][0] :].startswith("Müller, E. (2014")
