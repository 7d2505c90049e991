import pytest

from paperlode.references.identifiers import find_identifiers
from paperlode.references.names import parse_names
from paperlode.references.values import clean, page_range


@pytest.mark.parametrize(
    ("written", "people"),
    [
        ("Dahl MA, van der Berg J-P, Li X", "Dahl/M. A.; van der Berg/J.-P.; Li/X."),
        ("M.A. Dahl, J.-P. van der Berg and X. Li", "Dahl/M. A.; van der Berg/J.-P.; Li/X."),
        ("Dahl, M. A.; Berg, J.; & Li, X", "Dahl/M. A.; Berg/J.; Li/X."),
        ("Dahl, M., J. Berg, and X. Li", "Dahl/M.; Berg/J.; Li/X."),
        ("Dahl, Mia, Berg, Jon and Li, Xin", "Dahl/Mia; Berg/Jon; Li/Xin"),
        ("Mia A. Dahl, Jon de Berg, Xin Li", "Dahl/Mia A.; de Berg/Jon; Li/Xin"),
        ("Dahl, Mia A., and Jon Berg", "Dahl/Mia A.; Berg/Jon"),
        ("Ortiz Molina, Federico", "Ortiz Molina/Federico"),
        ("F. Ortiz Molina", "Ortiz Molina/F."),
        ("Gennep, A. van", "van Gennep/A."),
        ("King, M. L., Jr., and Dahl M", "King/M. L.; Dahl/M."),
        ("LI, X., WU, Y. & DAHL, M", "LI/X.; WU/Y.; DAHL/M."),
        ("Li, X., Dahl, M, Berg J", "Li/X.; Dahl/M.; Berg/J."),
        ("Dahl, Berg, and Li", "Dahl/None; Berg/None; Li/None"),
        ("A.Yu. Orlov, É. Roy", "Orlov/A. Yu.; Roy/É."),
        ("Centers for Disease Control and Prevention", "Centers for Disease Control and Prevention/None"),
        ("Dahl M, Berg J; Arctic Study Group", "Dahl/M.; Berg/J.; Arctic Study Group/None"),
        ("王明, 李华", "王明/None; 李华/None"),
    ],
)
def test_names(written, people):
    assert "; ".join(f"{person['family']}/{person['given']}" for person in parse_names(written)) == people


@pytest.mark.parametrize(
    ("written", "pages"),
    [("1123–31", "1123-1131"), ("85 -- 99", "85-99"), ("S12-5", "S12-S15"), ("7-7", "7"), ("e1004", "e1004")],
)
def test_page_ranges(written, pages):
    assert page_range(written) == pages


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("Elastic docu- ments", "Elastic documents"),
        ("high- dimensional\ndata", "high-dimensional data"),
        ("pre- and post-war", "pre- and post-war"),
        ("“Salt &amp; <i>ice</i>,”", "Salt & ice"),
        ("(Un)fair tests (revisited)", "(Un)fair tests (revisited)"),
    ],
)
def test_cleaning(written, value):
    assert clean(written) == value


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("CoRR, abs/1706.01234, 2017", {"arxiv": "1706.01234"}),
        ("[hep-th/9901001v3]", {"arxiv": "hep-th/9901001"}),
        ("https://arxiv.org/abs/2101.00001", {"arxiv": "2101.00001", "url": "https://arxiv.org/abs/2101.00001"}),
        ("[PubMed: 12345678]", {"pmid": "12345678"}),
        ("PMCID: PMC1234567", {}),
        ("ISBN 978-0-306-40615-7.", {"isbn": "9780306406157"}),
        ("ISBN: 0-8044-2957-x", {"isbn": "080442957X"}),
        ("https ://examp le.org/long- path/ to.html. Accessed", {"url": "https://example.org/long-path/to.html"}),
        ("Nature 410.1234/5", {}),
    ],
)
def test_identifiers(text, found):
    assert {each.label: each.value for each in find_identifiers(text)} == found
