"""The list of extractors, and what the rows of each depend on."""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from paperlode.resources import Resources
from paperlode.schemas import bibliography, mentions, sharing
from paperlode.schemas.table import Table
from paperlode.text.document import Document

Row = dict[str, Any]  # column name to value. A missing column is null, and `paper_id` is filled in by the caller
Extract = Callable[[Document], dict[str, list[Row]]]  # a paper in, the rows of each table out


class Extractor(NamedTuple):
    """The package `paperlode.<name>`, whose module `extractor` has `load(resources) -> Extract`."""

    name: str
    tables: tuple[Table, ...]
    catalogs: tuple[str, ...] = ()  # the kinds of catalogue that can change its rows
    models: tuple[str, ...] = ()  # the tasks whose models can

    def load(self, resources: Resources) -> Extract:
        return cast(Extract, importlib.import_module(f"paperlode.{self.name}.extractor").load(resources))


EXTRACTORS = (
    Extractor("datasets", (mentions.DATASET_MENTIONS,), ("datasets", "software"), ("datasets", "software")),
    Extractor("software", (mentions.SOFTWARE_MENTIONS,), ("datasets", "software"), ("datasets", "software")),
    Extractor("references", (bibliography.BIBLIOGRAPHY,), (), ("references",)),
    Extractor("sharing", sharing.TABLES, ("repositories",), ("sharing",)),
)
