"""A paper in, its named datasets and databases out."""

from paperlode.extractors import Extract
from paperlode.mentions.rows import load_rows
from paperlode.resources import Resources
from paperlode.schemas.mentions import DATASET_MENTIONS


def load(resources: Resources) -> Extract:
    rows = load_rows("dataset", resources)
    return lambda document: {DATASET_MENTIONS.name: rows(document)}
