"""The ways in which users report other parsers to fail."""

import pytest

from paperlode import parse_references


def parse(string):
    [row] = parse_references([string])
    return row


def names(people):
    return [(person["family"], person["given"]) for person in people]


ARTICLE = "Okafor N, Lindqvist PE. Soil moisture and seed dormancy in alpine sedges. J Ecol. 2014;102(3):611-20."


@pytest.mark.parametrize(
    ("written", "doi"),
    [
        ("https://doi.org/10.1111/1365-2745.12999", "10.1111/1365-2745.12999"),
        ("http://dx.doi.org/10.1111%2FJEC.12999.", "10.1111/jec.12999"),
        ("https://doi.org/bq7x2m", "10/bq7x2m"),
        ("doi:10/bq7x2m.", "10/bq7x2m"),
    ],
)
def test_a_doi_written_as_a_link_or_in_short_is_a_doi(written, doi):
    row = parse(f"{ARTICLE} {written}")
    assert (row["doi"], row["url"]) == (doi, None)


@pytest.mark.parametrize(
    ("written", "doi"),
    [
        ("doi:10.1016/0022-0981(84)90123-4.", "10.1016/0022-0981(84)90123-4"),
        ("(doi:10.1016/0022-0981(84)90123-4)", "10.1016/0022-0981(84)90123-4"),
        (
            "10.1002/(SICI)1099-1085(199803)12:3<411::AID-HYP5>3.0.CO;2-Q",
            "10.1002/(sici)1099-1085(199803)12:3<411::aid-hyp5>3.0.co;2-q",
        ),
        ("doi: 10. 1093/aob/mcu123", "10.1093/aob/mcu123"),
        ("doi: 10.1016/j.flora.2014. 03.002 PMID: 24681234", "10.1016/j.flora.2014.03.002"),
        ("doi:10.1093/aob/mcu123. 2014.", "10.1093/aob/mcu123"),
    ],
)
def test_a_doi_is_whole_despite_brackets_and_spaces(written, doi):
    assert parse(f"{ARTICLE} {written}")["doi"] == doi


def test_vancouver_names_are_not_inverted():
    assert names(parse(ARTICLE)["authors"]) == [("Okafor", "N."), ("Lindqvist", "P. E.")]
    book = parse("Harlan, Peter W. 1988. Rivers and Their Floods. Chicago: University of Chicago Press.")
    assert names(book["authors"]) == [("Harlan", "Peter W.")]


def test_compound_surnames_stay_whole():
    row = parse("de la Vega, M., Ortiz Molina, F., & van den Berg, A. (2011). Tides in lagoons. Estuaries, 34, 1-9.")
    assert names(row["authors"]) == [("de la Vega", "M."), ("Ortiz Molina", "F."), ("van den Berg", "A.")]


def test_values_are_split_and_bare():
    row = parse('Brandt, Wilfred. "Salt Roads of the North." Economic History Review 52(4):88-112, 1999.')
    assert (row["volume"], row["issue"], row["pages"]) == ("52", "4", "88-112")
    assert (names(row["authors"]), row["title"]) == ([("Brandt", "Wilfred")], "Salt Roads of the North")
    row = parse("Ferro, Ada. The Glass Harbour. Trans. Tom Reilly. London: Faber, 2003.")
    assert (names(row["editors"]), row["publisher"]) == ([("Reilly", "Tom")], "Faber")
    row = parse("NOAA. 2020. Tide tables. https://example.org/tides. Accessed 3 May 2021.")
    assert (row["url"], row["year"], row["note"]) == ("https://example.org/tides", 2020, None)


def test_series_and_report_numbers_are_kept():
    row = parse(
        "A. Novak and L. Chen. Lazy garbage collection. In Proceedings of the 9th Workshop on Memory Management, "
        "volume 1234 of Lecture Notes in Computer Science, pages 17-31. Springer, 1997."
    )
    assert (row["series"], row["volume"], row["kind"]) == (
        "Lecture Notes in Computer Science",
        "1234",
        "paper-conference",
    )
    row = parse(
        "R. Ito. A faster linker. Technical Report TR-94-07, Department of Computer Science, Rice University, 1994."
    )
    assert (row["note"], row["kind"]) == ("Technical Report TR-94-07", "report")


@pytest.mark.parametrize("rule", ["———", "---", "___", "— —"])
def test_a_dash_repeats_the_authors_above(rule):
    first = "Marsh, Helen. 1991. The Quiet Border. Oxford: Clarendon Press."
    rows = parse_references([first, f"{rule}. 1996. Maps and Their Makers. London: Routledge."])
    assert names(rows[1]["authors"]) == [("Marsh", "Helen")]
    assert (rows[1]["title"], rows[1]["year"]) == ("Maps and Their Makers", 1996)


def test_organisations_web_pages_and_preprints():
    row = parse("Food and Agriculture Organization. (2019). Fisheries at a glance. https://example.org/fish")
    assert (names(row["authors"]), row["kind"]) == ([("Food and Agriculture Organization", None)], "webpage")
    row = parse("OpenAI. 2023. Scaling small language models. arXiv:2309.01234v2 [cs.LG]")
    assert (names(row["authors"]), row["arxiv"], row["kind"]) == ([("OpenAI", None)], "2309.01234", "article")


def test_names_from_everywhere_and_ocr_noise():
    row = parse(
        "Nguyễn TH, Oyelaran-Oyeyinka B, Xu Q . Rice yie1ds under sa- linity stress . Fie1d Crops Res 2009 ;110 :21 -9"
    )
    assert [family for family, _ in names(row["authors"])] == ["Nguyễn", "Oyelaran-Oyeyinka", "Xu"]
    assert (row["title"], row["year"], row["pages"]) == ("Rice yie1ds under salinity stress", 2009, "21-29")


def test_a_title_is_not_merged_with_the_proceedings():
    row = parse(
        "T. Aziz and M. Roy. Rumours in [Signed] Networks. WSDM '19: Proceedings of the 2019 ACM International "
        "Conference on Web Search and Data Mining, pp. 40-48, 2019."
    )
    assert row["title"] == "Rumours in [Signed] Networks"
    assert row["booktitle"].startswith("WSDM '19: Proceedings")


def test_commas_only_and_working_papers():
    row = parse("Haddad, Samira, and Paul Greer, 2014, Bank Lending after Crises, Working Paper, University of Leeds.")
    assert names(row["authors"]) == [("Haddad", "Samira"), ("Greer", "Paul")]
    assert (row["title"], row["institution"], row["kind"]) == (
        "Bank Lending after Crises",
        "University of Leeds",
        "report",
    )


@pytest.mark.parametrize("odd", ["", "\xa0\xa0\xa0", "著", "\0", "..., ;", "\U0001f600", "x" * 30_000])
def test_odd_input_is_no_reference(odd):
    row = parse(odd)
    assert (row["raw"], row["is_reference"], row["spans"]) == (odd, False, [])


def test_years_in_a_title_are_not_the_date():
    row = parse(
        "RUIZ SOTO, Elena: La prensa obrera en Sevilla (1868-1923). Tesis doctoral, Universidad de Sevilla, 1998."
    )
    assert (row["year"], row["kind"]) == (1998, "thesis")


@pytest.mark.parametrize(
    ("string", "column", "expected"),
    [
        ("Oduya JA Jr, Brel P 3rd; ALDER Study Group. Lowering salt. Lancet. 2008;358:25-9.", "authors", 3),
        ("PÉREZ GARCÍA, José Manuel, La siega en Asturias, Tesis doctoral, Universidad de Oviedo, 1998.", "authors", 1),
        ("Huber H. [Gout in the old]. Dtsch Med Wochenschr. 1999;124(3):55-9. German.", "title", "Gout in the old"),
        ("Huber H. [Gout in the old]. Dtsch Med Wochenschr. 1999;124(3):55-9. German.", "publisher", None),
        ("Kim, S. (2020). Soil cores [Data set]. Zenodo. https://doi.org/10.5281/zenodo.123456", "kind", "dataset"),
        ("Wu F. A moss. bioRxiv. https://doi.org/10.1101/2020.03.01.123456v2", "doi", "10.1101/2020.03.01.123456"),
    ],
)
def test_habits_of_pubmed_apa_and_preprint_servers(string, column, expected):
    (row,) = parse_references([string])
    assert (len(row[column]) if column == "authors" else row[column]) == expected
