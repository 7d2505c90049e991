import pytest

from paperlode.paper import Heading, Metadata

from records import blocks_of, read_bytes

JATS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "absent.dtd">
<article xmlns:xlink="http://www.w3.org/1999/xlink"><front>
<journal-meta><journal-title>Pond Letters</journal-title></journal-meta>
<article-meta><article-id pub-id-type="pmc">6</article-id>
  <title-group><article-title>Pond <italic>life</italic></article-title></title-group>
  <aff>University of Ponds</aff><pub-date><year>2011</year></pub-date><abstract><p>Café&ndash;bar.</p></abstract>
  <custom-meta-group><custom-meta><meta-name>Data Availability</meta-name><meta-value>In GEO.</meta-value></custom-meta>
  </custom-meta-group></article-meta></front>
<body><sec><label>2</label><title>Methods</title>
  <p>We counted <!-- all -->
    [<xref ref-type="bibr" rid="r1 r2">1,2</xref>] (<xref ref-type="table" rid="t1">Table</xref>).
    <disp-formula>x=1</disp-formula><list><list-item><p>Newts.</p></list-item></list>
    <table-wrap id="t1"><caption><title>Scores.</title><p>By pond.</p></caption>
    <table><tr><td>A</td><td>9</td></tr><tr><td>B</td><td>8</td></tr></table></table-wrap></p></sec></body>
<back><ack><p>See <ext-link xlink:href="https://example.org"/>.</p></ack><ref-list><title>References</title>
  <ref id="r1"><label>1</label><element-citation publication-type="journal">
    <person-group><name><surname>Quill</surname><given-names>A</given-names></name></person-group>
    <article-title>Newts</article-title><source>Bog</source><year>2001a</year><fpage>3</fpage><lpage>9</lpage>
  </element-citation></ref>
  <ref id="r2"><mixed-citation><name><surname>Oak</surname><given-names>D</given-names></name> (<year>1999</year>)
    <source>Toads</source>.</mixed-citation></ref></ref-list></back></article>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Pond life</title></titleStmt>
<sourceDesc><biblStruct><idno type="DOI">10.5555/A</idno></biblStruct></sourceDesc></fileDesc>
<profileDesc><abstract><div><p>We went.</p></div></abstract></profileDesc></teiHeader><text><body>
<div><head n="2">Methods</head><p><s>We counted <ref type="bibr" target="#b0">[1]</ref>.</s><s>See <ref type="foot"
target="#foot_0">1</ref>.</s></p><formula>x=1</formula></div>
<figure type="table"><label>1</label><figDesc>Scores.</figDesc><table><row><cell>A</cell><cell>9</cell></row></table>
</figure><note place="foot" xml:id="foot_0">A note.</note></body><back><div type="availability"><p>In GEO.</p></div>
<div type="references"><listBibl><biblStruct xml:id="b0"><analytic><title>Newts</title>
<author><persName><forename>A</forename><forename>B</forename><surname>Quill</surname></persName></author></analytic>
<monogr><title level="m">Pond Days</title><imprint><date when="2001-03"/><biblScope unit="page" from="3" to="9"/>
</imprint></monogr><note type="raw_reference">Quill AB. Newts.</note></biblStruct></listBibl></div></back>
</text></TEI>"""


def entries_of(paper):
    return [(entry.ref_id, entry.form, paper.text[entry.start : entry.end]) for entry in paper.entries]


def test_jats():
    ((_, paper, _),) = read_bytes(JATS.encode("latin-1"))
    assert (paper.id, paper.metadata) == (
        "PMC6",
        Metadata(pmcid="PMC6", title="Pond life", year=2011, venue="Pond Letters"),
    )
    assert paper.headings[0] == Heading("Methods", "2")
    assert blocks_of(paper, "abstract", "paragraph", "caption", "table", "back_matter") == [
        ("abstract", None, "Café–bar."),
        ("paragraph", "Methods", "We counted [1,2] (Table)."),
        ("paragraph", "Methods", "Newts."),
        ("caption", "Methods", "Scores. By pond."),
        ("table", "Methods", "A\t9\nB\t8"),
        ("back_matter", "Data Availability", "In GEO."),
        ("back_matter", "Acknowledgments", "See https://example.org."),
    ]
    assert [(paper.text[start:end], ref_id) for start, end, ref_id in paper.citations] == [("1,2", "r1"), ("1,2", "r2")]
    assert entries_of(paper) == [
        ("r1", "fields", "A Quill. 2001. Newts. Bog, 3-9."),
        ("r2", "printed", "Oak D (1999) Toads."),
    ]


def test_tei():
    ((_, paper, _),) = read_bytes(TEI.encode())
    assert paper.id == "10.5555/a"
    assert blocks_of(paper, "paragraph", "caption", "table", "back_matter") == [
        ("paragraph", "Methods", "We counted [1]. See 1."),
        ("caption", None, "Scores."),
        ("table", None, "A\t9"),
        ("back_matter", "Methods", "A note."),
        ("back_matter", "Data Availability", "In GEO."),
    ]
    assert entries_of(paper) == [("b0", "printed", "Quill AB. Newts.")]
    authors = [{"family": "Quill", "given": "A B"}]
    expected = {"authors": authors, "title": "Newts", "booktitle": "Pond Days", "year": 2001, "pages": "3-9"}
    assert paper.entries[0].fields == expected


def test_a_set_of_articles_gives_each():
    articles = "".join(f"\n<article><body><p>Pond {number}.</p></body></article>" for number in (1, 2))
    records = read_bytes(f"<pmc-articleset>{articles}</pmc-articleset>".encode())
    assert [(record.line, record.paper.text) for record in records] == [(2, "Pond 1."), (3, "Pond 2.")]


def with_entities(declarations, name="e9"):
    return f"<!DOCTYPE article [{declarations}]><article><body><p>&{name};</p></body></article>".encode()


@pytest.mark.parametrize(
    "data",
    [
        with_entities('<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))),
        b"<article><body><p>Cut off",
        b"<html><body><p>Not found</p></body></html>",
        b"<html><article><p>A web page</p></article></html>",
        b"<article><body>" + b"<sec>" * 5000 + b"</sec>" * 5000 + b"</body></article>",
    ],
    ids=range(5),
)
def test_bad_xml_is_a_reject(data):
    ((_, paper, reason),) = read_bytes(data)
    assert paper is None
    assert "XML" in reason


def test_no_external_entity_is_loaded(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    uri = (tmp_path / "private.txt").as_uri()
    assert "not expanded" in read_bytes(with_entities(f'<!ENTITY e9 SYSTEM "{uri}">'))[0].reason
    assert read_bytes(with_entities(f'<!ENTITY copy SYSTEM "{uri}">', "copy"))[0].paper.text == "©"
