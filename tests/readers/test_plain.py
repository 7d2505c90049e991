import pytest

from paperlode.readers import content_hash, paper_from_text

from records import blocks_of

TEXT = """Abstract

We went out.

2. Methods
We counted the newts of nine ponds [1] and analysed the counts, as others do, in
GraphPad Prism. Toads [2] were
weighed.
A second paragraph.

FundingNone.Data AvailabilityIn GEO.

References

[1] Quill A. Newts.
Pond Letters 2001.
[2] Oak D. Toads. 1999.

Appendix A

More on toads."""


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_whole_paper(line_break):
    paper = paper_from_text(TEXT.replace("\n", line_break))
    assert [(kind, heading, text[:10]) for kind, heading, text in blocks_of(paper) if kind != "heading"] == [
        ("abstract", None, "We went ou"),
        ("paragraph", "Methods", "We counted"),
        ("paragraph", "Methods", "A second p"),
        ("back_matter", "Funding", "None."),
        ("back_matter", "Data Availability", "In GEO."),
        ("paragraph", "Appendix A", "More on to"),
    ]
    assert [paper.text[entry.start : entry.end][-5:] for entry in paper.entries] == ["2001.", "1999."]
    assert [citation.ref_id for citation in paper.citations] == ["b0", "b1"]


@pytest.mark.parametrize("text", ["We used SPSS 22", "ImageNet", "References to MNIST are many."])
def test_a_passage_is_one_paragraph(text):
    paper = paper_from_text(text)
    assert blocks_of(paper) == [("paragraph", None, text)]
    assert paper.id == content_hash(paper)


def test_back_matter_stuck_to_a_sentence():
    paper = paper_from_text("It held.AcknowledgmentsWe thank all.")
    assert blocks_of(paper, "back_matter") == [("back_matter", "Acknowledgments", "We thank all.")]


def test_empty_text_and_lone_surrogates():
    assert paper_from_text(" \n").blocks == []
    assert paper_from_text("a\ud800b").text == "a\ufffdb"
