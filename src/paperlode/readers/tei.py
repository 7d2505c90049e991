"""TEI, as GROBID writes it."""

from typing import Any

from paperlode.paper import Metadata, Paper
from paperlode.readers import values
from paperlode.readers.builder import Builder, Passage, page_range, people
from paperlode.readers.layout import PartKind
from paperlode.readers.markup import Dialect, Element

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_IMPLIED_HEADINGS = {"acknowledgement": "Acknowledgments", "availability": "Data Availability", "funding": "Funding"}


def _targets(element: Element) -> tuple[bool, list[str]] | None:
    if element.tag != "ref":
        return None
    return element.get("type") == "bibr", element.get("target", "").replace("#", "").split()


_TEI = Dialect(left_out={"formula", "figure", "note"}, spaced={"p", "s", "head", "item", "lb"}, targets=_targets)


def read_tei(root: Element) -> Paper:
    metadata, builder = _metadata(root), Builder()
    builder.add("title", Passage(metadata.title or ""))
    for abstract in root.iterfind("teiHeader/profileDesc/abstract"):
        for paragraph in list(abstract.iter("p")) or [abstract]:
            builder.add("abstract", _TEI.passage(paragraph))
    for body in root.iterfind("text/body"):
        _add_sections(builder, body, "paragraph")
    builder.end_section()
    for figure in root.iterfind("text//figure"):
        _add_float(builder, figure)
    for note in root.iterfind("text//note[@place]"):
        builder.add("back_matter", _TEI.passage(note), anchor=note.get(_ID))
    for division in root.iterfind("text/back/div"):
        builder.end_section()
        if division.find(".//head") is None and division.find(".//p") is not None:
            builder.add("heading", Passage(_IMPLIED_HEADINGS.get(division.get("type", ""), "")))
        _add_sections(builder, division, "back_matter")
    for entry in root.iterfind("text//listBibl/biblStruct"):
        builder.add_entry(entry.get(_ID, ""), _TEI.find(entry, "note[@type='raw_reference']"), _fields(entry))
    return builder.finish(None, metadata)


def _metadata(root: Element) -> Metadata:
    source = root.find("teiHeader/fileDesc/sourceDesc/biblStruct")
    fields = {} if source is None else _fields(source)
    return Metadata(
        doi=fields.get("doi"),
        pmid=fields.get("pmid"),
        pmcid=values.pmcid(_TEI.find(root, "teiHeader//idno[@type='PMCID']")),
        arxiv=fields.get("arxiv"),
        title=_TEI.find(root, "teiHeader/fileDesc/titleStmt/title"),
        year=fields.get("year") or _year(root, "teiHeader/fileDesc/publicationStmt/date"),
        venue=fields.get("journal") or fields.get("booktitle"),
    )


def _add_sections(builder: Builder, element: Element, kind: PartKind) -> None:
    for child in element.iterchildren("div", "head", "p", "list"):
        if child.tag == "div":
            _add_sections(builder, child, kind)
        elif child.tag == "head":
            builder.add("heading", _TEI.passage(child), number=values.string(child.get("n")))
        else:
            builder.add(kind, _TEI.passage(child))


def _add_float(builder: Builder, figure: Element) -> None:
    for child in figure.iterchildren("head", "figDesc", "table", "note"):
        passage = _TEI.table(child.iter("row")) if child.find("row") is not None else _TEI.passage(child)
        builder.add("table" if child.tag == "table" else "caption", passage, anchor=figure.get(_ID))


def _fields(entry: Element) -> dict[str, Any]:
    def find(*paths: str) -> str | None:
        return _TEI.find(entry, *paths)

    title, book = find("analytic/title"), find("monogr/title[@level='m']")
    pages = entry.find(".//biblScope[@unit='page']")
    address = next((pointer.get("target") for pointer in entry.iter("ptr")), None)
    return {
        "authors": _people(entry, "*/author"),
        "editors": _people(entry, "*/editor"),
        "title": title or book,
        "journal": find("monogr/title[@level='j']"),
        "booktitle": book if title else None,
        "year": _year(entry, "monogr/imprint/date"),
        "volume": find(".//biblScope[@unit='volume']"),
        "issue": find(".//biblScope[@unit='issue']"),
        "pages": None if pages is None else page_range(pages.get("from") or pages.text, pages.get("to")),
        "publisher": find("monogr/imprint/publisher"),
        "doi": values.doi(find(".//idno[@type='DOI']")),
        "arxiv": values.arxiv(find(".//idno[@type='arXiv']")),
        "pmid": values.pmid(find(".//idno[@type='PMID']")),
        "url": values.string(address),
    }


def _year(element: Element, path: str) -> int | None:
    return next(filter(None, (values.year(date.get("when") or date.text) for date in element.iterfind(path))), None)


def _people(entry: Element, path: str) -> list[dict[str, str | None]]:
    return people(
        (
            _TEI.find(person, ".//surname", "orgName") if len(person) else _TEI.text(person),
            " ".join(filter(None, map(_TEI.text, person.iter("forename")))) or None,
        )
        for person in entry.iterfind(path)
    )
