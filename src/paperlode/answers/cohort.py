"""A cohort: the papers of a user's list, grouped by its columns."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from paperlode.errors import UsageError
from paperlode.id_lists import KEY_PREFIXES, ListedPaper, read_id_list
from paperlode.pipeline.attachments import attach, local_path

LISTED = pa.schema(
    {"line": pa.int64(), "ids": pa.list_(pa.string()), "dimension": pa.string(), "label": pa.string()},
)
_KEYS = ", ".join(f"'{prefix}' || lower({column})" for column, prefix in KEY_PREFIXES.items())

# One row for each line of the list, group of it, and paper that it names. `paper_id` is null where it names none.
MATCH_SQL = f"""
    SELECT line, ids[1] AS listed_id, paper_id, dimension, label
    FROM listed LEFT JOIN (
        SELECT DISTINCT line, paper_id
        FROM (SELECT paper_id, unnest([{_KEYS}]) AS id FROM internal.papers)
        JOIN (SELECT line, unnest(ids) AS id FROM listed WHERE dimension = 'all') USING (id)
    ) USING (line)
    ORDER BY line, dimension, label, paper_id"""


@dataclass(frozen=True)
class Cohort:
    name: str
    columns: tuple[str, ...]
    rows: pa.Table  # LISTED
    rows_without_id: int


def read_cohort(location: str | None, by: Sequence[str] | None = None) -> Cohort | None:
    columns = tuple(dict.fromkeys(by or ()))
    if location is None:
        if columns:
            raise UsageError("--by names a column of your list of papers: give the list with --cohort FILE.")
        return None
    path: Path = local_path(attach("ids", location))
    papers = read_id_list(path, columns)
    rows = pa.Table.from_pylist([dict(zip(LISTED.names, row, strict=True)) for row in _rows(papers)], LISTED)
    return Cohort(path.name, columns, rows, sum(not paper.keys for paper in papers))


def dimension_of(column: str) -> str:
    return f"cohort:{column.lower()}"


def _rows(papers: list[ListedPaper]) -> Iterator[tuple[int, tuple[str, ...], str, str | None]]:
    """A cell may hold several values with semicolons between. The first spelling of each stands for the others."""
    spellings: dict[tuple[str, str], str] = {}
    for line, keys, cells in papers:
        yield line, keys, "all", "all"
        for column, cell in cells.items():
            values = filter(None, (" ".join(value.split()) for value in unicodedata.normalize("NFC", cell).split(";")))
            labels = {spellings.setdefault((column, value.casefold()), value) for value in values}
            yield from ((line, keys, dimension_of(column), label) for label in labels or (None,))
