"""Release 20190928, first called GORC. Most of its records have only a title and an abstract."""

from paperlode.paper import Paper
from paperlode.readers import values
from paperlode.readers.parses import flat_metadata, paper_from_parse


def read_s2orc_2019(record: values.Json) -> Paper:
    header = values.mapping(record.get("metadata"))
    parses = [values.mapping(record.get(name)) for name in ("grobid_parse", "latex_parse")]
    parse = next((parse for parse in parses if parse.get("body_text")), parses[0])
    return paper_from_parse(
        values.required_id(record, "paper_id"), parse, flat_metadata(header), header.get("abstract")
    )
