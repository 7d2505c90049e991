import random

import pyarrow as pa
import pytest

from paperlode import parse_references
from paperlode.paper import Entry, Span
from paperlode.references.entries import parse_entries
from paperlode.references.labeller import load_labeller
from paperlode.schemas.bibliography import BIBLIOGRAPHY
from paperlode.schemas.table import YEARS

TITLE = "Soil moisture and seed dormancy in alpine sedges"
HEAD = f"{TITLE}. N Okafor, P E Lindqvist, "
PRINTED = "Okafor N, Lindqvist PE. Soil mois- ture and seed dormancy in alpine sedges. J Ecol. 2014;102(3):611-20."
ANNOTATED = [("title", TITLE), ("author", "N Okafor, "), ("given", "N"), ("family", "Okafor"), ("venue", "J Ecol")]


def parse(text, annotated=(), form="glued", **more):
    spans = [Span(text.index(value), text.index(value) + len(value), label) for label, value in annotated]
    [row] = parse_entries(f"Before. {text}", [Entry("b7", 8, 8 + len(text), form, spans, **more)], load_labeller())
    return row


def columns(row, names):
    return tuple(row[name] for name in names.split())


@pytest.mark.parametrize("annotated", [ANNOTATED, [ANNOTATED[0], ANNOTATED[-1]], ()])
class TestGlued:
    def test_the_printed_string_is_found_and_parsed(self, annotated):
        row = parse(f"{HEAD}10.1111/1365-2745.12999J Ecol. 1023{PRINTED}", annotated, cited_paper_id="42")
        assert columns(row, "title journal year volume issue pages") == (TITLE, "J Ecol", 2014, "102", "3", "611-620")
        assert columns(row, "doi ref_id cited_paper_id") == ("10.1111/1365-2745.12999", "b7", "42")
        assert row["raw"][row["spans"][0]["start"] : row["spans"][0]["end"]] == "Okafor N, Lindqvist PE"

    @pytest.mark.parametrize(
        ("digits", "year", "volume"),
        [
            ("3072010", 2010, None),
            ("912010", 2010, None),
            ("72010", 2010, "7"),
            ("3072010 NovMedline: 20655136", 2010, None),
            ("2020 Mar 2511219", 2020, None),
            ("1011934July 2005", 2005, None),
            ("200328", 2003, None),
            ("307", None, None),
        ],
    )
    def test_digits_give_only_what_is_sure(self, annotated, digits, year, volume):
        row = parse(f"{HEAD}J Ecol. {digits}", annotated)
        assert columns(row, "title journal year volume issue") == (TITLE, "J Ecol", year, volume, None)
        assert row["authors"][0] == {"family": "Okafor", "given": "N."}

    @pytest.mark.parametrize(
        ("doi", "venue"),
        [
            ("10.1111/j.1365-2745.2012.00799.x", "FEMS Microbiol Ecol"),
            ("10.1016/S0022-0981(99)00161-X", "J Ecol"),
            ("10.1039/C6CS00999A", "Chem Soc Rev"),
            ("10.7554/eLife.01234", "eLife"),
            ("10.1101/2020.01.02.123456", "bioRxiv"),
            ("10.1109/CVPR.2019.00123", "2019 IEEE Conference on Computer Vision"),
        ],
    )
    def test_a_doi_is_cut_from_the_venue(self, annotated, doi, venue):
        text = f"{HEAD}{doi}{venue}. 2019"
        start = len(HEAD + doi)
        spans = [Span(0, len(TITLE), "title"), Span(start, start + len(venue), "venue")] if annotated else []
        [row] = parse_entries(text, [Entry("b0", 0, len(text), "glued", spans)], load_labeller())
        assert (row["doi"], row["journal"] or row["booktitle"], row["year"]) == (doi.lower(), venue, 2019)


def test_a_book_whose_title_is_marked_as_a_venue():
    row = parse("R B Marsh, The Quiet Border. OxfordClarendon Press1991", [("venue", "The Quiet Border")])
    assert columns(row, "title journal publisher year") == ("The Quiet Border", None, "Clarendon Press", 1991)
    assert row["authors"] == [{"family": "Marsh", "given": "R. B."}]


@pytest.mark.parametrize("head", ["", ". ", ". N Okafor, P E Lindqvist, J Ecol. 1023"])
def test_a_printed_string_after_few_fields_or_none(head):
    assert columns(parse(head + PRINTED), "title volume") == (TITLE, "102")


def test_a_printed_string_with_the_record_s_spans_inside_it():
    row = parse(f"Okafor, N. (2014). {TITLE}. J Ecol, 102(3), 611-620.", [("title", TITLE), ("venue", "J Ecol")])
    assert columns(row, "title year pages") == (TITLE, 2014, "611-620")


def test_names_that_the_printed_string_runs_together_come_from_the_record():
    row = parse(
        f"{HEAD}J Ecol. 102Okafor NLindqvist PE. {TITLE}. J Ecol. 2014;102:611-20.", [ANNOTATED[0], ANNOTATED[-1]]
    )
    assert [person["family"] for person in row["authors"]] == ["Okafor", "Lindqvist"]


def test_the_record_s_identifier_may_be_of_any_kind():
    row = parse(f"{HEAD}arXiv:2104.012342021", ANNOTATED[:4], fields={"identifier": "ArXiv abs/2104.01234"})
    assert columns(row, "arxiv doi year") == ("2104.01234", None, 2021)


@pytest.mark.parametrize(
    "text",
    [
        "Publisher's Note The publisher stays neutral with regard to claims in maps.",
        "This article is licensed under a Creative Commons licence, https://example.org/by/4.0/. 2021",
        f"Cite this article as: {PRINTED}",
        "Mia Dahl received the B.S. degree from Oslo University in 2004. Her research interests include optics.",
        "Figure 3. Yield by year, 1990 to 2005",
    ],
)
def test_what_is_no_reference_is_flagged(text):
    assert columns(parse(text), "is_reference raw title year") == (False, text, None, None)


def test_parsed_fields_are_kept_and_gaps_filled_from_the_string():
    fields = {"title": "The source's title", "year": 2013, "doi": "https://doi.org/10.1000/AB1", "pages": "611–20"}
    row = parse(PRINTED, form="printed", fields=fields)
    assert columns(row, "title year doi pages") == ("The source's title", 2013, "10.1000/ab1", "611-620")
    assert row["volume"] == "102"
    row = parse("Ada King. 9999. Notes.", [("title", "Notes")], "fields", fields={"title": "Notes", "year": 9999})
    assert (row["title"], row["year"], [span["label"] for span in row["spans"]]) == ("Notes", None, ["title"])


def scrambled(rng):
    scraps = [
        *f"{HEAD}10.1000/x1J Ecol. 3072010{PRINTED}".split(),
        *[".,", ";", "-", "(", ")", "&", "İ", "ß", "著", "\n", "doi:", "http://", "9999"],
    ]
    return "".join(rng.choice(scraps) + rng.choice(["", " ", " ", ". ", ", "]) for _ in range(rng.randrange(1, 30)))


def test_any_entry_gives_a_row_that_fits_the_table():
    rng = random.Random(0)
    for _ in range(1500):
        text = scrambled(rng)
        edges = [sorted(rng.sample(range(len(text) + 1), 2)) for _ in range(rng.choice([0, 0, 1, 4]))]
        spans = sorted(Span(*pair, rng.choice(["title", "author", "given", "family", "venue"])) for pair in edges)
        entry = Entry("b0", 0, len(text), rng.choice(["glued", "glued", "printed"]), spans)
        [row] = parse_entries(text, [entry], load_labeller())
        pa.array([row], pa.struct(BIBLIOGRAPHY.arrow))
        assert row["year"] is None or YEARS[0] <= row["year"] <= YEARS[1]
        assert all(0 <= span["start"] < span["end"] <= len(text) and 0 <= span["score"] <= 1 for span in row["spans"])
        assert all(person["family"] for person in row["authors"] + row["editors"])


def test_a_parse_does_not_depend_on_its_neighbours():
    rng = random.Random(1)
    strings = [f"A. {scrambled(rng)}" for _ in range(150)]
    assert [row["spans"] for row in parse_references(strings)] == [parse_references([s])[0]["spans"] for s in strings]
