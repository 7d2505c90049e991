"""The output of s2orc-doc2json. Its `paper_id` comes from a file name and need not be unique, so it is not used."""

from paperlode.paper import Paper
from paperlode.readers import values
from paperlode.readers.parses import flat_metadata, paper_from_parse

PARSES = ("pdf_parse", "jats_parse", "latex_parse")


def read_doc2json(record: values.Json) -> Paper:
    parse = next(filter(None, (values.mapping(record.get(name)) for name in PARSES)), None)
    if parse is None:
        raise values.BadRecord("no text: `pdf_parse` is empty")
    metadata = flat_metadata(values.lower_keys(record.get("identifiers")) | record)
    return paper_from_parse(None, parse, metadata, record.get("abstract"))
