"""The Python calls. They need no server, and import neither Prefect nor Dask."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from paperlode.paper import Paper

if TYPE_CHECKING:
    import polars as pl

    from paperlode.lake.reading import Lake

Location = str | os.PathLike[str]


def read(source: Location, *more: Location) -> Iterator[Paper]:
    """The papers in files, folders, globs or URLs, one at a time. A record that is no paper gives a warning."""
    from paperlode.lake.shards import find_shards, read_shard

    shards = find_shards([os.fspath(each) for each in (source, *more)])

    def papers() -> Iterator[Paper]:
        for shard in shards:
            for file, record in read_shard(shard):
                if record.paper is None:
                    warnings.warn(f"{file.location}, line {record.line} was skipped: {record.reason}", stacklevel=2)
                else:
                    yield record.paper

    return papers()


def extract(
    papers: str | Paper | Iterable[str | Paper],
    *,
    only: str | Iterable[str] | None = None,
    catalogs: Iterable[Location] = (),
    models: Mapping[str, Location] | None = None,
) -> "dict[str, pl.DataFrame]":
    """Every table for these papers or texts. A repeated id counts once.

    `catalogs` are written as on the command line, "[KIND=]FILE"; `models` gives a folder for a task.
    """
    import polars as pl
    import pyarrow as pa

    from paperlode.extractors import TABLES, select_extractors, tables_of
    from paperlode.readers import content_hash
    from paperlode.resources import Resources, catalog_option, model_option
    from paperlode.rows import CHUNK_PAPERS, Extraction, rare_garbage_collection, to_arrow

    extractors = select_extractors(only)
    named_catalogs = [
        catalog_option(os.fspath(each)) for each in ([catalogs] if isinstance(catalogs, str) else catalogs)
    ]
    named_models = [model_option(f"{task}={os.fspath(folder)}") for task, folder in (models or {}).items()]
    resources = Resources(
        *(tuple((kind, Path(path)) for kind, path in named) for named in (named_catalogs, named_models))
    )
    extraction = Extraction(extractors, resources)
    tables = [TABLES["papers"], *tables_of([extractor.name for extractor in extractors])]
    chunks = {table.name: [table.arrow.empty_table()] for table in tables}
    findings = (extraction.findings(paper, content_hash(paper)) for paper in _distinct(papers))
    with rare_garbage_collection():
        while chunk := list(islice(findings, CHUNK_PAPERS)):
            for table in tables:
                chunks[table.name].append(to_arrow(table, chunk))
    return {name: cast(pl.DataFrame, pl.from_arrow(pa.concat_tables(parts))) for name, parts in chunks.items()}


def _distinct(papers: str | Paper | Iterable[str | Paper]) -> Iterator[Paper]:
    from paperlode.readers import paper_from_text

    seen = set()
    for each in [papers] if isinstance(papers, str | Paper | bytes | Mapping | os.PathLike) else papers:
        if not isinstance(each, str | Paper):
            raise TypeError(f"extract takes texts, or papers from paperlode.read, not {type(each).__name__}")
        if isinstance(each, str) and len(each.split()) == 1 and each.endswith((".gz", ".jsonl", ".json", ".xml")):
            raise ValueError(f"{each} looks like a file, and a string is taken as text: pass paperlode.read({each!r})")
        paper = paper_from_text(each) if isinstance(each, str) else each
        if paper.id not in seen:
            seen.add(paper.id)
            yield paper


def parse_references(strings: Iterable[str], *, model: Location | None = None) -> list[dict[str, Any]]:
    """For each reference string, its fields under the names of the `bibliography` table's columns."""
    from paperlode.references.parser import parse_references as parse

    cells = [strings] if isinstance(strings, str) else list(strings)
    # An empty cell of a data frame is None or NaN. It keeps its place, as a row that is no reference.
    texts = ["" if cell is None or cell != cell else cell for cell in cells]
    return parse(texts, Path(model) if model else None)


def open(location: Location, release: str | None = None) -> "Lake":
    """A lake's newest complete release, or the one named."""
    from paperlode.lake.reading import Lake

    return Lake(os.fspath(location), release)
