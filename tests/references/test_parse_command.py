import json

import bibtexparser
import pytest
import rispy
from citeproc.source.json import CiteProcJSON

from paperlode import parse_references
from paperlode.references.formats import WRITERS
from paperlode.references.lists import split_list
from paperlode.schemas.bibliography import BIBLIOGRAPHY

ARTICLE = "Okafor N, Ström PE, et al. Soil moisture in alpine sedges. J Ecol. 2014;102(3):611-20. doi:10.1000/a_1"
BOOK = "Marsh, Helen. 1991. The Quiet Border. Oxford: Clarendon Press."


@pytest.mark.parametrize(
    ("pasted", "strings"),
    [
        (f"{ARTICLE}\r\n{BOOK}\r\n", [ARTICLE, BOOK]),
        (f"References\n\n {ARTICLE}\n\xa0\n\n• {BOOK}", [ARTICLE, BOOK]),
        (f"{ARTICLE}\n{BOOK}\n\n{BOOK}", [ARTICLE, BOOK, BOOK]),
        (f"{ARTICLE[:40]}\n{ARTICLE[41:]}\n\n{BOOK}", [f"{ARTICLE[:40]} {ARTICLE[41:]}", BOOK]),
        (f"[1] {BOOK[:19]}\n{BOOK[20:]}\n[2] {ARTICLE}", [f"[1] {BOOK}", f"[2] {ARTICLE}"]),
        (f"1.\n{BOOK}\n2.\n{ARTICLE}", [f"1. {BOOK}", f"2. {ARTICLE}"]),
        (f"[4] {BOOK}\n{ARTICLE}\n[9] {BOOK}", [f"[4] {BOOK}", ARTICLE, f"[9] {BOOK}"]),
        ("\n \n", []),
    ],
)
def test_lists_as_people_paste_them(pasted, strings):
    assert split_list(pasted) == strings


def written(name, rows):
    return "".join(WRITERS[name](rows))


def test_libraries_read_each_format_back():
    rows = parse_references([ARTICLE, ARTICLE, BOOK, "???"])
    library = bibtexparser.parse_string(written("bibtex", rows))
    assert [(entry.key, entry.entry_type) for entry in library.entries] == [
        ("okafor2014", "article"),
        ("okafor2014-2", "article"),
        ("marsh1991", "book"),
        ("ref", "misc"),
    ]
    first = library.entries[0]
    assert (first["author"], first["pages"]) == ("Okafor, N. and Ström, P. E. and others", "611--620")
    first, _, book, _ = rispy.loads(written("ris", rows))
    assert (first["authors"][1], first["end_page"], book["publisher"]) == ("Ström, P. E.", "620", "Clarendon Press")
    first = CiteProcJSON(json.loads(written("csl", rows)))["okafor2014"]
    assert (str(first["container_title"]), first["issued"]["year"]) == ("J Ecol", 2014)
    assert json.loads(written("csl", [])) == []


def test_a_paper_s_text_stays_text():
    title = "50% of } \\input{x}\nER  - \n@book{y,"
    rows = [{"title": title, "authors": [{"family": "Salt and Ice, Inc", "given": None}], "url": "http://a.org/}"}]
    [entry] = bibtexparser.parse_string(written("bibtex", rows)).entries
    assert "\\input" not in entry["title"]
    assert (entry["author"], entry["url"]) == ("{Salt and Ice, Inc}", "http://a.org/%7D")
    assert [item["title"] for item in rispy.loads(written("ris", rows))] == [" ".join(title.split())]


def test_the_command_reads_a_windows_file_and_standard_input(cli, tmp_path):
    (tmp_path / "list.txt").write_bytes(f"1. {ARTICLE}\r\n\r\n2. {BOOK}\r\n".encode("utf-8-sig"))
    rows = [json.loads(line) for line in cli("parse", tmp_path / "list.txt").stdout.splitlines()]
    assert [(tuple(row), row["year"]) for row in rows] == [(BIBLIOGRAPHY.names, 2014), (BIBLIOGRAPHY.names, 1991)]
    assert cli("parse", "--format", "bibtex", input=BOOK).stdout.startswith("@book{marsh1991,")


def test_wrong_calls_are_explained(cli, tmp_path):
    (tmp_path / "list.txt").write_bytes(f"{BOOK}\n{ARTICLE}".encode("cp1252"))
    result = cli("parse", tmp_path / "list.txt")
    assert (result.returncode, result.stdout) == (2, "")
    assert "line 2, is not UTF-8" in result.stderr
    result = cli("parse", "--model", tmp_path, input=BOOK)
    assert result.returncode == 2
    assert "is not a model folder" in result.stderr
