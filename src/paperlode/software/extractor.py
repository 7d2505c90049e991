"""A paper in, its named programs out."""

from paperlode.extractors import Extract
from paperlode.mentions.rows import load_rows
from paperlode.resources import Resources
from paperlode.schemas.mentions import SOFTWARE_MENTIONS


def load(resources: Resources) -> Extract:
    rows = load_rows("software", resources)
    return lambda document: {SOFTWARE_MENTIONS.name: rows(document)}
