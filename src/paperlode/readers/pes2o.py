"""peS2o: a title, an abstract and perhaps the body, as one text without annotations or references."""

from paperlode.paper import Metadata, Paper
from paperlode.readers import unmarked, values
from paperlode.readers.assembly import Content, assemble
from paperlode.readers.layout import Part
from paperlode.readers.plain import plain_content

_LONGEST_TITLE = 400


def read_pes2o(record: values.Json) -> Paper:
    paper_id, text = values.required_id(record, "id"), record["text"]
    if not isinstance(text, str):
        raise values.BadRecord("no text: `text` is missing")
    metadata = Metadata(year=values.year(record.get("created")))
    title, separator, _ = text[:_LONGEST_TITLE].partition("\n\n")
    if not separator or not str(record.get("source")).startswith(("s2orc", "s2ag")):  # only these open with a title
        return assemble(paper_id, plain_content(text), metadata)
    metadata.title = values.string(title)
    parts = list(unmarked.body_parts(text, len(title), len(text)))
    if parts and parts[0].kind == "paragraph":
        parts[0].kind = "abstract"
    return assemble(paper_id, Content(text, [Part(0, len(title), "title"), *parts]), metadata)
