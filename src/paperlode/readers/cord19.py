"""CORD-19, and early doc2json. The id is a PDF's SHA-1 or a PMC id, by which `metadata.csv` is joined."""

from paperlode.paper import Paper
from paperlode.readers import values
from paperlode.readers.parses import flat_metadata, paper_from_parse


def read_cord19(record: values.Json) -> Paper:
    paper_id, metadata = values.required_id(record, "paper_id"), flat_metadata(values.mapping(record["metadata"]))
    if paper_id.startswith("PMC"):
        metadata.pmcid = values.pmcid(paper_id)
    return paper_from_parse(paper_id, record, metadata)
