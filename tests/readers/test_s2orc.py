import json
import random
from itertools import pairwise

import pytest

from paperlode.paper import Heading, Metadata
from paperlode.readers import content_hash

from records import Work, blocks_of, json_lines, paper_of, read_bytes, s2orc_record

WORKS = [
    Work("Counting newts", "Ada Quill, Ben Marrow", "Pond Letters", "12", 2011, doi="10.5555/newts"),
    Work("Weighing toads", "Cy Thorn", "Bog Reviews", "3", printed="Thorn C. Weighing toads. Bog Reviews 3 (2009)."),
]


@pytest.fixture
def record():
    sections = {
        "Methods": ["We counted {[1]|b0} ({Figure 1|fig_0}).", "We weighed {[2]|b1}."],
        "Discussion": "It held.",
    }
    back_matter = "A footnote.\nFundingNone.Data AvailabilityCounts are in GEO."
    captions = ["Newts by pond.", "Toads by bog."]
    return s2orc_record(7, "Pond life", sections, back_matter, WORKS, abstract="We went out.", captions=captions)


def edit(record, change, *names):
    annotations = record["content"]["annotations"]
    for name in names or list(annotations):
        annotations[name] = change(json.loads(annotations[name]))
    return record


def assert_promises_kept(paper):
    spans = sorted([*(block[:2] for block in paper.blocks), *((entry.start, entry.end) for entry in paper.entries)])
    assert all(0 <= start < end <= len(paper.text) for start, end in [*spans, *(c[:2] for c in paper.citations)])
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    assert list(paper.blocks) == sorted(paper.blocks, key=lambda block: block.start)
    assert len(set(paper.citations)) == len(paper.citations)
    ref_ids = {entry.ref_id for entry in paper.entries}
    assert len(ref_ids) == len(paper.entries)
    assert {citation.ref_id for citation in paper.citations} <= ref_ids | {None}
    assert all(0 <= span.start < span.end <= e.end - e.start for e in paper.entries for span in e.spans)
    assert content_hash(paper)


def test_all_prose_is_read_under_its_heading_and_the_text_is_unchanged(record):
    paper = paper_of(record)
    assert (paper.id, paper.text) == ("7", record["content"]["text"])
    assert blocks_of(paper) == [
        ("title", None, "Pond life"),
        ("abstract", None, "We went out."),
        ("heading", "Methods", "Methods"),
        ("paragraph", "Methods", "We counted [1] (Figure 1)."),
        ("paragraph", "Methods", "We weighed [2]."),
        ("heading", "Discussion", "Discussion"),
        ("paragraph", "Discussion", "It held."),
        ("caption", "Methods", "Newts by pond."),
        ("caption", None, "Toads by bog."),
        ("back_matter", None, "A footnote."),
        ("heading", "Funding", "Funding"),
        ("back_matter", "Funding", "None."),
        ("heading", "Data Availability", "Data Availability"),
        ("back_matter", "Data Availability", "Counts are in GEO."),
    ]
    assert [(paper.text[start:end], ref_id) for start, end, ref_id in paper.citations] == [("[1]", "b0"), ("[2]", "b1")]


def test_an_entry_has_its_own_spans_identifier_and_link(record):
    def link(spans):
        spans[0]["attributes"]["matched_paper_id"] = 42
        return spans

    paper = paper_of(edit(record, link, "bibentry"))
    entry = paper.entries[0]
    fields = {(label, paper.text[entry.start :][start:end]) for start, end, label in entry.spans}
    assert fields >= {
        ("title", "Counting newts"),
        ("author", "Ben Marrow"),
        ("given", "Ada"),
        ("venue", "Pond Letters"),
    }
    assert (entry.form, entry.fields, entry.cited_paper_id) == ("glued", {"identifier": "10.5555/newts"}, "42")


ODD_SPANS = [None, {}, {"start": None, "end": 3}, {"start": "x", "end": 9}, {"start": 10**30, "end": 10**31}]
QUIRKS = {
    "repeated": lambda spans: json.dumps(spans * 2),
    "unsorted": lambda spans: json.dumps(spans[::-1]),
    "already decoded": lambda spans: spans,
    "offsets as strings": lambda spans: json.dumps(
        [s | {"start": str(s["start"]), "end": str(s["end"])} for s in spans]
    ),
    "null attributes": lambda spans: json.dumps([{"attributes": None} | span for span in spans]),
    "empty and reversed": lambda spans: json.dumps([*spans, {"start": 5, "end": 5}, {"start": 9, "end": 2}]),
    "null and out of range": lambda spans: json.dumps([*ODD_SPANS, *spans]),
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_quirks_of_annotations_change_nothing(record, quirk):
    clean = paper_of(record)
    assert paper_of(edit(record, QUIRKS[quirk])) == clean


def test_a_span_past_the_end_is_clamped(record):
    paper = paper_of(edit(record, lambda spans: [spans[0], spans[1] | {"end": 99999}], "bibentry"))
    assert paper.entries[1].end == len(paper.text)


def test_overlapping_paragraphs_are_merged(record):
    paper = paper_of(edit(record, lambda spans: [spans[0] | {"end": spans[1]["start"] + 4}, *spans[1:]], "paragraph"))
    assert blocks_of(paper, "paragraph")[0][2] == "We counted [1] (Figure 1).\n\nWe weighed [2]."


def test_a_citation_of_a_missing_entry_or_of_none_is_unlinked():
    paper = paper_of(s2orc_record(sections={"Methods": "As in {[9]|b8} and {(10)|}."}, references=WORKS))
    assert [citation.ref_id for citation in paper.citations] == [None, None]


def test_entries_with_the_same_id_or_none_get_their_own(record):
    for attributes in ({"id": "b1"}, None):
        record["content"]["annotations"]["bibentry"] = [
            {"start": entry.start, "end": entry.end, "attributes": attributes} for entry in paper_of(record).entries
        ]
        assert len({entry.ref_id for entry in paper_of(record).entries}) == 2


@pytest.mark.parametrize("null", [["paragraph"], ["paragraph", "sectionheader"]])
def test_a_body_without_spans_is_still_read(record, null):
    expected = blocks_of(paper_of(record))
    assert blocks_of(paper_of(edit(record, lambda _: None, *null))) == expected


def test_an_abstract_without_a_span_is_still_read():
    abstract = "We went out and counted all the newts that we could find. " * 5 + "It rained."
    record = s2orc_record(sections={"Methods": "We counted."}, abstract=abstract)
    assert blocks_of(paper_of(edit(record, lambda _: None, "abstract")), "abstract") == [("abstract", None, abstract)]


@pytest.mark.parametrize("rest", [{}, {"annotations": None, "source": None}, {"annotations": 3, "source": []}])
def test_only_the_id_and_the_text_are_required(rest):
    paper = paper_of({"corpusid": "7", "content": {"text": "We used R.\n\nData AvailabilityIn GEO.", **rest}})
    assert [text for _, _, text in blocks_of(paper)] == ["We used R.", "Data Availability", "In GEO."]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"corpusid": 1, "content": {"text": None}}, "no text"),
        ({"corpusid": 1, "content": None}, "no text"),
        ({"content": {"text": "Words."}}, "no paper id"),
        ({"corpusid": 1, "content": {"text": "Words.", "annotations": {"bibentry": "[{"}}}, "`bibentry` is not valid"),
    ],
)
def test_rejects_name_their_reason(record, reason):
    assert reason in read_bytes(json_lines([record]))[0].reason


def test_the_title_is_the_second_span_and_keys_may_be_in_camel_case(record):
    record = edit(record, lambda spans: [spans[0] | {"end": spans[0]["end"] + 5}, spans[1]], "title")
    del record["externalids"]
    record["externalIds"] = {"DOI": "10.5555/ABC", "PubMed": "123", "PubMedCentral": "456", "ArXiv": "2101.00001"}
    record["content"]["source"] = {"oaInfo": {"license": "CCBY"}}
    expected = Metadata("10.5555/abc", "123", "PMC456", "2101.00001", "Pond life", license="CCBY")
    assert paper_of(record).metadata == expected


def test_tables_are_read_but_formulas_and_affiliations_are_not():
    text = "Title\nUniversity of Ponds\nResults\n\nWe saw\nx = y + 1\nthat it held.\n\nTable 1\n1Scores.MNIST \n9 \n"

    def span(first, last, **attributes):
        return [{"start": text.index(first), "end": text.index(last) + len(last), "attributes": attributes}]

    annotations = {
        "sectionheader": span("Results", "Results", n="3.") + span("Table 1", "Table 1"),
        "paragraph": span("We", "saw") + span("that", "held."),
        "formula": span("x =", "+ 1"),
        "figure": span("\nTable", "9 ", type="table"),
        "figurecaption": span("Scores", "Scores."),
        "table": span("MNIST", "9 "),
    }
    paper = paper_of({"corpusid": 1, "content": {"text": text, "annotations": annotations}})
    assert [text for _, _, text in blocks_of(paper)] == ["Results", "We saw", "that it held.", "Scores.", "MNIST \n9"]
    assert paper.headings == [Heading("Results", "3")]


def test_a_statement_on_the_first_page_is_read():
    record = s2orc_record(sections={"Methods": "We counted."}, abstract="." * 60)
    scraps = "Ponds, Finland Data Availability Statement: All are in GEO.\n"
    record["content"]["text"] = record["content"]["text"].replace("." * 60, scraps.ljust(60))
    paper = paper_of(edit(record, lambda _: None, "abstract"))
    assert blocks_of(paper, "back_matter") == [("back_matter", "Data Availability Statement", "All are in GEO.")]


def test_offsets_count_characters_and_survive_lone_surrogates():
    paper = paper_of(s2orc_record(title="\U0001d6fc \ud800 é", sections={"Methods": "We \udc00 counted \\ud800."}))
    assert paper.metadata.title == "\U0001d6fc \ufffd é"
    assert blocks_of(paper, "paragraph")[0][2] == "We \ufffd counted \\ud800."


def test_the_hash_follows_text_and_annotations_but_not_the_id(record):
    original = content_hash(paper_of(record))
    assert content_hash(paper_of(record | {"corpusid": 8, "externalids": {"pubmed": "1"}})) == original
    assert content_hash(paper_of(edit(record, lambda spans: spans[:1], "bibref"))) != original


@pytest.mark.parametrize("seed", range(5))
def test_any_spans_give_a_sound_paper(record, seed):
    rng, annotations = random.Random(seed), record["content"]["annotations"]
    for _ in range(200):
        starts = [rng.randrange(-9, len(record["content"]["text"]) + 9) for _ in range(rng.randrange(4))]
        spans = [{"start": start, "end": start + rng.choice([-1, 1, 9, 60, 400])} for start in starts]
        annotations[rng.choice([*annotations, "formula", "table"])] = json.dumps(spans)
        assert_promises_kept(paper_of(record))
