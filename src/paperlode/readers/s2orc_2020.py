"""Release 20200705v1: a row of `pdf_parses`, alone or merged with its row of `metadata`."""

from paperlode.paper import Paper
from paperlode.readers import values
from paperlode.readers.parses import flat_metadata, paper_from_parse


def read_s2orc_2020(record: values.Json) -> Paper:
    return paper_from_parse(values.required_id(record, "paper_id"), record, flat_metadata(record))
