"""JATS, as PubMed Central, bioRxiv and publishers write it."""

from typing import Any

from paperlode.paper import Metadata, Paper
from paperlode.readers import values
from paperlode.readers.builder import Builder, Passage, page_range, people
from paperlode.readers.layout import PartKind
from paperlode.readers.markup import Dialect, Element

_LINK = "{http://www.w3.org/1999/xlink}href"
_FLOATS = ("fig", "table-wrap")
_NESTED = (*_FLOATS, "list", "def-list", "disp-quote", "boxed-text", "supplementary-material", "fn")
_PARAGRAPHS = ("p", "funding-statement", "preformat", "code", "term", "mixed-citation", "element-citation")
_NOT_READ = (*_FLOATS, "ref-list", "label", "disp-formula", "object-id", "bio", "graphic", "table")
_CITATIONS = ("mixed-citation", "element-citation", "nlm-citation", "citation")
_NAMES = ("name", "string-name", "collab")
_IMPLIED_HEADINGS = {
    "ack": "Acknowledgments",
    "data-availability": "Data Availability",
    "COI-statement": "Competing interests",
    "conflict": "Competing interests",
    "con": "Author contributions",
    "financial-disclosure": "Funding",
    "funding-group": "Funding",
}


def _targets(element: Element) -> tuple[bool, list[str]] | None:
    return (element.get("ref-type") == "bibr", element.get("rid", "").split()) if element.tag == "xref" else None


_JATS = Dialect(
    left_out={*_NESTED, "disp-formula", "tex-math", "annotation", "object-id", "label"},
    spaced={
        *("p", "title", "break", "surname", "given-names", "suffix", *_NAMES, "article-title", "chapter-title"),
        *("source", "year", "month", "volume", "fpage", "pub-id", "comment", "publisher-name", "publisher-loc"),
    },
    targets=_targets,
)


def read_jats(article: Element) -> Paper:
    for link in article.iter("ext-link", "uri"):
        _spell_out(link)
    metadata, builder = _metadata(article), Builder()
    builder.add("title", Passage(metadata.title or ""))
    for paragraph in article.iterfind("front/article-meta/abstract//p"):
        builder.add("abstract", _JATS.passage(paragraph))
    for body in article.iterfind("body"):
        _add_sections(builder, body, "paragraph")
    builder.end_section()
    for part in article.iterchildren("body", "back", "floats-group", "floats-wrap"):
        for figure in part.iter(*_FLOATS):
            _add_float(builder, figure)
    _add_back_matter(builder, article)
    for part in article.iterchildren("body", "back"):
        for reference in part.iter("ref"):
            _add_entry(builder, reference)
    return builder.finish(None, metadata)


def _spell_out(link: Element) -> None:
    """An empty link is printed as its address."""
    if not len(link) and not (link.text or "").strip():
        link.text = link.get(_LINK)


def _metadata(article: Element) -> Metadata:
    def identifier(*kinds: str) -> str | None:
        return _JATS.find(article, *(f"front/article-meta/article-id[@pub-id-type='{kind}']" for kind in kinds))

    years = [values.year(year.text) for year in article.iterfind("front/article-meta/pub-date/year")]
    licences = article.findall("front/article-meta//license")
    return Metadata(
        doi=values.doi(identifier("doi")),
        pmid=values.pmid(identifier("pmid")),
        pmcid=values.pmcid(identifier("pmc", "pmcid")),
        arxiv=values.arxiv(identifier("arxiv")),
        title=_JATS.find(article, "front/article-meta/title-group/article-title"),
        year=min(filter(None, years), default=None) or values.year(_JATS.find(article, "front//history/date/year")),
        venue=_JATS.find(article, "front/journal-meta//journal-title"),
        license=values.string(licences[0].get(_LINK) or licences[0].get("license-type")) if licences else None,
    )


def _add_sections(builder: Builder, element: Element, kind: PartKind) -> None:
    if element.tag == "title":
        parent = element.getparent()
        if parent is not None and parent.tag in ("caption", "list", "def-list"):
            builder.add(kind, _JATS.passage(element))
        elif parent is not None:
            builder.add("heading", _JATS.passage(element), number=values.string(parent.findtext("label")))
    elif element.tag in _PARAGRAPHS:
        builder.add(kind, _JATS.passage(element))
        for nested in element.iterchildren(*_NESTED):
            _add_sections(builder, nested, kind)
    elif element.tag not in _NOT_READ:
        for child in element.iterchildren("*"):
            _add_sections(builder, child, kind)


def _add_float(builder: Builder, figure: Element) -> None:
    anchor = figure.get("id")
    builder.add("caption", _JATS.passage(figure.find("caption")), anchor=anchor)
    builder.add("table", _JATS.table(figure.iter("tr", "row")), anchor=anchor)
    builder.add("caption", _JATS.passage(figure.find("table-wrap-foot")), anchor=anchor)
    for note in figure.iterfind("table-wrap-foot//fn"):
        builder.add("caption", _JATS.passage(note), anchor=anchor)


def _add_back_matter(builder: Builder, article: Element) -> None:
    """Statements stand at the back, or among the notes and custom fields of the front."""
    for field in article.iterfind("front/article-meta//custom-meta"):
        if "availability" in (name := _JATS.find(field, "meta-name") or "").lower():
            builder.add("heading", Passage(name))
            builder.add("back_matter", _JATS.passage(field.find("meta-value")))
    paths = ("front/article-meta/author-notes/fn", "front/article-meta/funding-group", "front/notes", "back/*")
    for group in (element for path in paths for element in article.iterfind(path)):
        for element in group.findall("fn") if group.tag == "fn-group" else [group]:
            builder.end_section()
            kind = element.get("sec-type") or element.get("notes-type") or element.get("fn-type") or element.tag
            if kind in _IMPLIED_HEADINGS and element.find(".//title") is None:
                builder.add("heading", Passage(_IMPLIED_HEADINGS[kind]))
            if element.tag == "fn":
                builder.add("back_matter", _JATS.passage(element), anchor=element.get("id"))
            else:
                _add_sections(builder, element, "back_matter")


def _add_entry(builder: Builder, reference: Element) -> None:
    citations = list(reference.iter(*_CITATIONS))
    if not citations:
        builder.add_entry(reference.get("id", ""), _JATS.text(reference), {})
        return
    printed = next(filter(None, (_JATS.text(citation) for citation in citations if _is_printed(citation))), None)
    fields = _fields(citations[0])
    is_parsed = any(fields.get(name) for name in ("title", "journal", "booktitle"))
    builder.add_entry(reference.get("id", ""), printed or (None if is_parsed else _JATS.text(citations[0])), fields)


def _is_printed(citation: Element) -> bool:
    """It has punctuation of its own between the fields."""
    return any((text or "").strip() for text in (citation.text, *(child.tail for child in citation)))


def _fields(citation: Element) -> dict[str, Any]:
    def find(*paths: str) -> str | None:
        return _JATS.find(citation, *paths)

    title, source = find("article-title", "chapter-title", "data-title", "part-title"), find("source", "conf-name")
    kind = citation.get("publication-type") or citation.get("citation-type")
    is_journal = kind == "journal" or (kind not in ("book", "confproc") and find("volume") is not None)
    editors = citation.findall("person-group[@person-group-type='editor']/*")
    authors = [name for name in [*citation.iterfind("person-group/*"), *citation] if name not in editors]
    address = next((link.get(_LINK) or link.text for link in citation.iter("ext-link", "uri")), None) or ""
    return {
        "authors": _people(authors),
        "editors": _people(editors),
        "title": title or (None if is_journal else source),
        "journal": source if is_journal else None,
        "booktitle": source if title and not is_journal else None,
        "year": values.year(find("year")),
        "volume": find("volume"),
        "issue": find("issue"),
        "pages": page_range(find("fpage", "elocation-id", "page-range"), find("lpage")),
        "publisher": find("publisher-name"),
        "doi": values.doi(find("pub-id[@pub-id-type='doi']") or address),
        "arxiv": values.arxiv(find("pub-id[@pub-id-type='arxiv']")),
        "pmid": values.pmid(find("pub-id[@pub-id-type='pmid']", "object-id[@pub-id-type='pmid']")),
        "url": address if address.startswith("http") and not values.doi(address) else None,
    }


def _people(elements: list[Element]) -> list[dict[str, str | None]]:
    names = (element for element in elements if element.tag in _NAMES)
    return people((_JATS.find(name, "surname", "."), _JATS.find(name, "given-names")) for name in names)
