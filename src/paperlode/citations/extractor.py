"""The rows of `citations`."""

from paperlode.extractors import Extract, Row
from paperlode.resources import Resources
from paperlode.text.document import Document


def load(resources: Resources) -> Extract:
    return _extract


def _extract(document: Document) -> dict[str, list[Row]]:
    rows: list[Row] = [
        {"ref_id": ref_id, "char_start": start, "char_end": end, "section_class": document.section_class(start)}
        for start, end, ref_id in document.paper.citations
    ]
    return {"citations": rows}
