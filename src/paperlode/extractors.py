"""The list of extractors, and what the rows of each depend on."""

import importlib
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple, cast

from paperlode.errors import UsageError
from paperlode.resources import Resources
from paperlode.schemas import bibliography, mentions, papers, sharing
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


CITATIONS = Extractor("citations", (papers.CITATIONS,))  # always runs
EXTRACTORS = (
    CITATIONS,
    Extractor("datasets", (mentions.DATASET_MENTIONS,), ("datasets", "software"), ("datasets", "software")),
    Extractor("software", (mentions.SOFTWARE_MENTIONS,), ("datasets", "software"), ("datasets", "software")),
    Extractor("references", (bibliography.BIBLIOGRAPHY,), (), ("references",)),
    Extractor("sharing", sharing.TABLES, ("repositories",), ("sharing",)),
)
TABLES = {table.name: table for table in (papers.PAPERS, *(table for each in EXTRACTORS for table in each.tables))}


def select_extractors(only: str | Iterable[str] | None) -> tuple[Extractor, ...]:
    """The extractors named, in a list or with commas between; all of them for None."""
    if only is None:
        return EXTRACTORS
    names = {name.lower() for name in (only.replace(",", " ").split() if isinstance(only, str) else only)}
    if unknown := names - {extractor.name for extractor in EXTRACTORS}:
        choices = ", ".join(extractor.name for extractor in EXTRACTORS if extractor is not CITATIONS)
        raise UsageError(f"There is no extractor {min(unknown)!r}: choose from {choices}.")
    return tuple(extractor for extractor in EXTRACTORS if extractor is CITATIONS or extractor.name in names)


def tables_of(names: Collection[str]) -> list[Table]:
    return [table for extractor in EXTRACTORS if extractor.name in names for table in extractor.tables]
