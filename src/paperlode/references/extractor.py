"""The rows of the `bibliography` table."""

from paperlode.extractors import Extract, Row
from paperlode.resources import Resources
from paperlode.text.document import Document


def load(resources: Resources) -> Extract:
    def extract(document: Document) -> dict[str, list[Row]]:
        rows: list[Row] = []
        for ordinal, entry in enumerate(document.paper.entries, 1):
            raw = document.text[entry.start : entry.end]
            title = next((raw[span.start : span.end] for span in entry.spans if span.label == "title"), None)
            row = {"ref_id": entry.ref_id, "ordinal": ordinal, "raw": raw, "is_reference": True, "title": title}
            rows.append(row | {"cited_paper_id": entry.cited_paper_id})
        return {"bibliography": rows}

    return extract
