import copy
import json
import random

import pytest

from paperlode.paper import Heading, Metadata
from paperlode.readers import content_hash

from records import blocks_of, json_lines, paper_of, read_bytes, s2orc_record


def marks(text, *pieces, **attributes):
    starts = [text.index(piece) for piece in pieces]
    spans = [{"start": start, "end": start + len(piece)} for start, piece in zip(starts, pieces, strict=True)]
    return json.dumps([span | {"attributes": attributes or None} for span in spans])


def paragraph(text, section="", **more):
    return {"text": text, "section": section, "cite_spans": [], "ref_spans": []} | more


BODY = "\nMethods\n\nWe counted [1]. \n\n•\n\nWe weighed. \n\nFigure 1. Newts.\n\nWe left. \n\n\n\n \n"
BACK = "Data AvailabilityIn GEO.Conflicts of InterestNone.\nCounting newts. A Quill, Pond Letters. 1232011"
V2 = {
    "corpusid": 5,
    "title": "Pond life",
    "openaccessinfo": {"license": "CCBY", "externalids": {"Medline": "31v1", "DOI": "10.5555/A", "PubMedCentral": "6"}},
    "body": {
        "text": BODY,
        "annotations": {
            "sentence": None,
            "paragraph": marks(BODY, "We counted [1]. ", "We weighed. ", "We left. ", "\n\n \n"),
            "section_header": marks(BODY, "Methods", "•", "Figure 1. Newts."),
            "bib_ref": marks(BODY, "[1]", ref_id="b0", matched_paper_id=3),
        },
    },
    "bibliography": {
        "text": BACK,
        "annotations": {
            "bib_entry": marks(BACK, BACK.split("\n")[1], id="b0"),
            "bib_title": marks(BACK, "Counting newts"),
            "bib_author_last_name": None,
        },
    },
}
ENTRY = {"title": "Newts", "authors": [{"first": "A", "middle": ["B"], "last": "Quill"}], "venue": "Pond Letters"}
CITES = [{"start": 3, "end": 6, "ref_id": "BIBREF0"}, {"start": 7, "end": 99, "ref_id": "BIBREF8"}]
PARSE = {
    "abstract": [paragraph("We went out.", "Abstract")],
    "body_text": [
        paragraph("In [1] [9]", "Methods", cite_spans=CITES, ref_spans=[{"start": 0, "end": 2, "ref_id": "FIGREF0"}]),
        paragraph("We weighed.", "Methods"),
        paragraph("It held.", "Results"),
    ],
    "ref_entries": {"FIGREF0": {"text": "Newts.", "type": "figure"}, "TABREF0": {"text": "Toads.", "type": "table"}},
    "bib_entries": {"BIBREF0": ENTRY | {"year": "", "link": "42"}},
}
S2ORC_2020 = {"paper_id": "5", "_pdf_hash": "", **PARSE}
OLD_ENTRY = ENTRY | {"ref_id": "b0", "year": 2001, "volume": "7", "issn": "2", "pages": "626--633", "links": "42"}
S2ORC_2019 = {
    "paper_id": "5",
    "metadata": {"title": "Pond life", "year": "2001", "abstract": "One. ::: Two.", "pmc_id": "PMC6"},
    "grobid_parse": PARSE | {"bib_entries": {"BIBREF0": OLD_ENTRY | {"other_ids": {"doi": ["10.5555/X"]}}}},
    "latex_parse": None,
}
DOC2JSON = {
    "paper_id": "2020",
    "title": "Pond life",
    "year": "",
    "pdf_parse": {
        "body_text": [paragraph("We counted.", "Methods", sec_num="2.")],
        "back_matter": [paragraph("We thank all.", "Acknowledgements"), paragraph("A note.")],
        "ref_entries": {
            "FOOTREF0": {"type_str": "footnote", "text": "See GEO."},
            "TABREF0": {
                "type_str": "table",
                "text": "Scores.",
                "content": "<table><tr><td>A&amp;B</td><td>9</td></tr>",
            },
        },
        "bib_entries": {"BIBREF0": ENTRY | {"raw_text": "Quill AB. Newts.", "urls": ["http://example.org"]}},
    },
}
CORD19 = {
    "paper_id": "PMC6",
    "metadata": {"title": "Pond life", "year": "2011-11"},
    "body_text": [paragraph("A.", "Newts ::: Methods"), paragraph("B.", "Toads ::: Methods")],
}
PES2O = {"id": "5", "source": "s2orc/train", "created": "2019", "text": "Pond life\n\nWe went.\n\nMethods\nWe counted."}


def test_s2orc_v2():
    paper = paper_of(V2)
    assert blocks_of(paper) == [
        ("title", None, "Pond life"),
        ("heading", "Methods", "Methods"),
        ("paragraph", "Methods", "We counted [1]."),
        ("paragraph", "Methods", "We weighed."),
        ("caption", None, "Figure 1. Newts."),
        ("paragraph", "Methods", "We left."),
        ("heading", "Data Availability", "Data Availability"),
        ("back_matter", "Data Availability", "In GEO."),
        ("heading", "Conflicts of Interest", "Conflicts of Interest"),
        ("back_matter", "Conflicts of Interest", "None."),
    ]
    (citation,), (entry,) = paper.citations, paper.entries
    assert (paper.text[citation.start : citation.end], citation.ref_id) == ("[1]", "b0")
    assert paper.text[entry.start :][slice(*entry.spans[0][:2])] == "Counting newts"
    assert paper.metadata == Metadata("10.5555/a", "31", "PMC6", title="Pond life", license="CCBY")


def test_s2orc_v2_with_only_a_body():
    paper = paper_of({"corpusid": 5, "body": {"text": "Methods\n\nWe counted."}, "bibliography": None})
    assert blocks_of(paper, "paragraph") == [("paragraph", "Methods", "We counted.")]


def test_s2orc_2020():
    paper = paper_of(S2ORC_2020)
    assert [heading.text for heading in paper.headings] == ["Methods", "Results"]
    assert blocks_of(paper, "abstract", "caption") == [
        ("abstract", None, "We went out."),
        ("caption", "Methods", "Newts."),
        ("caption", None, "Toads."),
    ]
    assert [(paper.text[start:end], ref_id) for start, end, ref_id in paper.citations] == [
        ("[1]", "BIBREF0"),
        ("[9]", None),
    ]
    (entry,) = paper.entries
    assert paper.text[entry.start : entry.end] == "A B Quill. Newts. Pond Letters."
    assert entry.fields == {
        "authors": [{"family": "Quill", "given": "A B"}],
        "title": "Newts",
        "journal": "Pond Letters",
    }
    assert (entry.form, entry.cited_paper_id) == ("fields", "42")


def test_s2orc_2020_joined_with_its_metadata():
    joined = S2ORC_2020 | {"title": "Pond life", "year": 2106, "journal": "Bog", "mag_field_of_study": ["Biology"]}
    assert paper_of(joined).metadata == Metadata(title="Pond life", venue="Bog", fields=["Biology"])


def test_an_empty_parse_is_a_paper_without_findings():
    paper = paper_of({"paper_id": "5", "abstract": [], "body_text": [], "bib_entries": {}})
    assert (paper.text, paper.blocks) == ("", [])


def test_s2orc_2019_has_the_issue_in_issn():
    paper = paper_of(S2ORC_2019)
    (entry,) = paper.entries
    assert paper.text[entry.start : entry.end] == "A B Quill. 2001. Newts. Pond Letters, 7(2), 626-633. doi:10.5555/x"
    assert (entry.ref_id, entry.fields["issue"], paper.metadata.year) == ("BIBREF0", "2", 2001)


def test_s2orc_2019_without_a_parse_has_its_abstract():
    assert [text for _, _, text in blocks_of(paper_of(S2ORC_2019 | {"grobid_parse": None}))] == [
        "Pond life",
        "One.",
        "Two.",
    ]


def test_doc2json():
    ((_, paper, _),) = read_bytes(json.dumps(DOC2JSON, indent=4).encode())
    assert paper.id == content_hash(paper)
    assert paper.headings[0] == Heading("Methods", "2")
    assert blocks_of(paper, "back_matter", "table") == [
        ("back_matter", None, "See GEO."),
        ("table", None, "A&B\t9"),
        ("back_matter", "Acknowledgements", "We thank all."),
        ("back_matter", None, "A note."),
    ]
    (entry,) = paper.entries
    assert (entry.form, paper.text[entry.start :], entry.fields["url"]) == (
        "printed",
        "Quill AB. Newts.",
        "http://example.org",
    )


def test_cord19():
    paper = paper_of(CORD19)
    assert (paper.id, paper.metadata) == ("PMC6", Metadata(pmcid="PMC6", title="Pond life", year=2011))
    assert [heading.text for heading in paper.headings] == ["Methods", "Newts", "Toads"]


def test_pes2o():
    paper = paper_of(PES2O)
    assert [kind for kind, _, _ in blocks_of(paper)] == ["title", "abstract", "heading", "paragraph"]
    assert (paper.id, paper.text, paper.metadata) == ("5", PES2O["text"], Metadata(title="Pond life", year=2019))


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("record", [s2orc_record(doi="10.5555/a"), V2, S2ORC_2020, S2ORC_2019, DOC2JSON, CORD19, PES2O])
def test_any_value_in_any_place_gives_a_paper_or_a_reject(record):
    rng = random.Random(0)
    odd = [
        None,
        True,
        -1,
        10**30,
        2.5,
        float("nan"),
        "",
        " ",
        "\ud800",
        [],
        [None],
        [[]],
        {},
        {"a": {}},
        [{"start": []}],
    ]
    for _ in range(300):
        damaged = copy.deepcopy(record)
        parent, key = rng.choice(list(places(damaged)))
        parent[key] = rng.choice(odd)
        _, (_, paper, reason) = read_bytes(json_lines([record, damaged]))
        assert reason or (content_hash(paper) and isinstance(paper.metadata.title, str | None))
