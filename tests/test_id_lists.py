import pytest

from paperlode.errors import UsageError
from paperlode.id_lists import paper_keys, read_id_list, read_ids
from paperlode.paper import Metadata, Paper

SICI = "10.1002/(sici)1097-0258(19980430)17:8<857::aid-sim777>3.0.co;2-e"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "ids.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("123456789", "123456789"),
        ("123456789.0", "123456789"),
        ('"123,456,789"', "123456789"),
        ("123 456 789", "123456789"),
        ("CorpusId:123", "123"),
        ("Corpus ID: 123", "123"),
        ("https://api.semanticscholar.org/CorpusID:123", "123"),
        ("10.1000/AbC", "10.1000/abc"),
        ("doi: 10.1000/abc.", "10.1000/abc"),
        ("https://doi.org/10.1000/ABC", "10.1000/abc"),
        ("http://dx.doi.org/10.1000%2Fabc?via=x", "10.1000/abc"),
        (SICI.upper(), SICI),
        ("PMC77", "pmc77"),
        ("pmc77.2", "pmc77"),
        ("https://www.ncbi.nlm.nih.gov/pmc/articles/PMC77/", "pmc77"),
        ("PMID: 55", "pmid:55"),
        ("0A1b2c3d4e", "0a1b2c3d4e"),
    ],
)
@pytest.mark.parametrize("header", ["", "id\n", "Our papers\n\n"])
def test_each_spelling_of_an_id(saved, header, written, key):
    assert read_ids(saved(f"{header}{written}\n")) == {key}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff10.1000/a\r\n\r\n  10.1000/b  \r\n10.1000/A",
        "# exported in 2024\n10.1000/a,\n10.1000/b,\n",
        "DOI\n10.1000/a\nn/a\n10.1000/b\n",
        "DOI list, spring 2024\n\nID;Title;DOI\n1;One, two;10.1000/a\n;;\n2;Three;10.1000/b\n3;No id;\n",
        'Title\t"Article DOI"\nOne\thttps://doi.org/10.1000/a\nTwo\t10.1000/B\n',
        "id,type\n10.1000/a,DOI\n10.1000/b,DOI\n",
    ],
)
def test_lists_as_people_save_them(saved, text):
    assert read_ids(saved(text)) == {"10.1000/a", "10.1000/b"}


def test_a_header_says_what_a_bare_number_is(saved):
    rows = read_id_list(saved("PMID,PMCID,Corpus ID,Funder\n5,6,7,NIH\n,,8,\n"), ["funder"])
    assert rows == [(2, ("pmid:5", "pmc6", "7"), {"funder": "NIH"}), (3, ("8",), {"funder": ""})]


def test_a_paper_has_the_keys_that_a_list_gives_it(saved):
    paper = Paper("7", "", metadata=Metadata(doi="10.1000/a", pmcid="PMC6", pmid="5"))
    assert paper_keys(paper) == read_ids(saved("CorpusId:7\nhttps://doi.org/10.1000/A\nPMC6\nPMID:5\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no paper"),
        ("DOI,Funder\n,NIH\n", "lists no paper"),
        ("12\n1.23E+08\n", "line 2: a spreadsheet has rounded an id to 1.23E"),
        ("1,23E+08\n", "line 1: a spreadsheet has rounded"),
        ("corpusid;x\n1,23457E+08;y\n", "line 2: a spreadsheet has rounded"),
        ("10.1000/a,Harvard\n", "line 1: .* is not one id"),
        ("123,456\n", "line 1: .* is not one id"),
        ("12\nsee the other sheet\n", "line 2: .* is not one id"),
        ("doi\n10.1000/a 10.1000/b\n", "line 2: .* several DOIs"),
        (b"PK\x03\x04\xff\xfe", "CSV UTF-8"),
    ],
)
def test_a_list_that_cannot_be_trusted_is_refused(saved, text, message):
    with pytest.raises(UsageError, match=message):
        read_ids(saved(text))


def test_a_missing_column_is_named_with_those_there_are(saved):
    with pytest.raises(UsageError, match=r"no column 'funder'\. It has: DOI, Institution"):
        read_id_list(saved("DOI,Institution\n10.1000/a,X\n"), ["funder"])


def test_a_column_is_found_by_its_whole_header(saved):
    path = saved("DOI;Funder, main\n10.1000/a;NIH\n")
    assert read_id_list(path, ["funder, main"])[0].cells == {"funder, main": "NIH"}
    with pytest.raises(UsageError, match="no header row with 'funder'"):
        read_id_list(path, ["funder"])
