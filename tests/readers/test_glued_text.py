import pytest

from records import Work, blocks_of, paper_of, s2orc_record


def pieces(back_matter):
    """The blocks with | between them, and headings in angle brackets."""
    blocks = blocks_of(paper_of(s2orc_record(sections={"End": "Done."}, back_matter=back_matter)))[3:]
    return "|".join(f"<{text}>" if kind == "heading" else text for kind, _, text in blocks)


@pytest.mark.parametrize(
    "expected",
    [
        "<Data Availability>|Data are in GEO.|<Conflicts of Interest>|None",
        "<ACKNOWLEDGMENTS>|This was funded.|<DATA AVAILABILITY STATEMENT>|All are in GenBank.",
        "<Availability of data and materials>|RNA-seq data: GSE12|<Competing interests>|None.",
        "<Funding>|Not applicable|<Availability of supporting data>|ArrayExpress holds it.",
        "<Authors' contributions>|A.B. wrote.|<Ethics approval and consent to participate>|Given.",
        "<Declarations>|<Code availability>|https://example.org/a#b|<Author Contributions>|All wrote.",
        "<Open Practices>|All are open.|<Declaration of Conflicting Interests>|None.",
        "We thank the NIH|<Competing interests>|None.",
        "It ends.|<Proof of the lemma>|We first count.",
        "https://example.org/tool|2 https://example.org/other",
        "https://example.org/tool|12We used the default.",
        "https://example.org/a|https://example.org/b",
    ],
)
def test_glued_text_is_cut(expected):
    assert pieces(expected.translate(str.maketrans("", "", "<>|"))) == expected


@pytest.mark.parametrize(
    "heading",
    [
        *("Abbreviations", "Accession codes", "Additional information", "Author details", "Code and data availability"),
        *("Compliance with ethical standards", "Consent for publication", "CRediT authorship contribution statement"),
        *("Disclosure", "Duality of interest", "Electronic supplementary material", "Endnotes", "Financial support"),
        *("Footnotes", "Grants", "Informed consent", "Institutional Review Board Statement", "List of abbreviations"),
        *("Materials availability", "ORCID iD", "Patient consent for publication", "Potential conflicts of interest"),
        *("Provenance and peer review", "Publisher's Note", "Reporting summary", "Research data sharing"),
        *("Resource availability", "Role of the funding source", "Software availability", "Source code availability"),
        *("Statement of competing interests", "Supporting Information", "Trial registration"),
    ],
)
def test_usual_headings_are_known(heading):
    assert pieces(f"It ends.{heading}Smith did it.") == f"It ends.|<{heading}>|Smith did it."


@pytest.mark.parametrize("between", [":", ": ", ". ", " "])
def test_a_heading_may_be_run_in(between):
    assert pieces(f"None. Data availability{between}The data are in GEO.") == (
        "None.|<Data availability>|The data are in GEO."
    )


@pytest.mark.parametrize(
    "text",
    [
        "GenBank holds the sequences. ArrayExpress and BioProject hold the rest.",
        "Data sharing is not applicable. Funding was provided by the council.",
        "They are listed in the Supplementary Material. See the Data Availability Statement: it lists them.",
        "Data Access Committee approval is needed. LinkedIn profiles were not used.",
        "https://example.org/gpt2 and https://example.org/DataAccess and https://example.org/records/12345",
        "https://web.archive.org/web/20200101000000/http://example.org/",
    ],
)
def test_names_and_sentences_are_not_cut(text):
    assert pieces(text) == text


def test_a_heading_holds_for_its_own_line():
    paper = paper_of(s2orc_record(sections={"End": "Done."}, back_matter="Data AvailabilityIn GEO.\nPage 3 of 9"))
    assert [heading for _, heading, _ in blocks_of(paper, "back_matter")] == ["Data Availability", None]


def test_a_statement_inside_a_paragraph_gets_its_heading_and_the_section_goes_on():
    paper = paper_of(s2orc_record(sections={"Methods": ["We sequenced. Data availability: In GEO.", "We weighed."]}))
    assert blocks_of(paper, "paragraph", "back_matter") == [
        ("paragraph", "Methods", "We sequenced."),
        ("back_matter", "Data availability", "In GEO."),
        ("paragraph", "Methods", "We weighed."),
    ]


def test_unmarked_tables_and_captions_are_told_from_notes():
    tail = "Table 2. Scores.\nModel \nScore \n\nOurs \n9 \n\n\nWe thank all."
    paper = paper_of(s2orc_record(sections={"End": "Done."}, back_matter=tail))
    assert [block[:2] for block in blocks_of(paper)[3:]] == [("caption", None), ("table", None), ("back_matter", None)]


WORKS = [
    Work("Counting newts", "Ada Quill, Ben Marrow, Di Oak", "Pond Letters", "12", 2011),
    Work("Weighing toads", "Cy Thörn", "Bog Reviews", "3", 2009),
    Work("Naming frogs", "Cy Thörn, Ada Quill", "Bog Reviews", "7", 2013),
]


def recovered(prose, works=WORKS):
    record = s2orc_record(sections={"Methods": prose}, references=works)
    for name in ("bibauthor", "bibauthorlastname"):
        record["content"]["annotations"][name] = None
    paper = paper_of(record)
    return [(paper.text[start:end], ref_id) for start, end, ref_id in paper.citations]


def test_numeric_citations_are_recovered_but_not_intervals():
    assert recovered("See [1] and [2-3], on [0, 1] or [1, 99].") == [("[1]", "b0"), ("[2-3]", "b1"), ("[2-3]", "b2")]


def test_a_stray_entry_does_not_shift_the_numbers():
    assert recovered("See [1] and [3].", ["Page footer", *WORKS]) == [("[1]", "b1"), ("[3]", "b3")]


def test_numbers_stay_unlinked_when_the_count_does_not_fit():
    assert recovered("See [1] and [2].") == [("[1]", None), ("[2]", None)]


def test_citations_by_author_and_year_are_recovered_but_not_dates():
    prose = "In March 2011, Thorn (2009) agreed (Quill et al., 2011; Thörn and Quill 2013; Lost et al., 2001)."
    assert recovered(prose) == [
        ("Thorn (2009)", "b1"),
        ("Quill et al., 2011", "b0"),
        ("Thörn and Quill 2013", "b2"),
        ("Lost et al., 2001", None),
    ]
