"""A query's rows as CSV, JSON Lines, JSON or Parquet. All are streamed."""

from collections.abc import Iterator
from typing import BinaryIO, cast

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from paperlode.schemas.table import FORMAT_VERSION

BATCH_ROWS = 65_536
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_NESTED = ("list", "array", "struct", "map")
_INTEGERS = [sign + size for sign in ("", "u") for size in ("tinyint", "smallint", "integer", "bigint")]
_PLAIN = ("varchar", "boolean", "float", "double", "decimal", "hugeint", *_INTEGERS)


def write_csv(rows: DuckDBPyRelation, out: BinaryIO) -> None:
    """Lists are written as JSON. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    for index, frame in enumerate(frames(rows, flat=True)):
        guarded = frame.with_columns(pl.col(pl.String).str.replace(_FORMULA, "'$1"))
        guarded.columns = pl.Series(frame.columns).str.replace(_FORMULA, "'$1").to_list()
        out.write(guarded.write_csv(include_header=index == 0).encode())


def write_json_lines(rows: DuckDBPyRelation, out: BinaryIO) -> None:
    for frame in frames(rows, flat=False):
        out.write(frame.write_ndjson().encode())


def write_json(rows: DuckDBPyRelation, out: BinaryIO) -> None:
    """One array, with an object a line."""
    for index, frame in enumerate(frames(rows, flat=False)):
        objects = frame.write_ndjson().rstrip("\n").replace("\n", ",\n")
        out.write(((",\n" if index else "[") + objects).encode())
    out.write(b"]\n")


def write_parquet(rows: DuckDBPyRelation, out: BinaryIO, row: str, columns: dict[str, str]) -> None:
    """With the description of a row and of each column, as in the lake's own files."""
    batches = rows.to_arrow_reader(BATCH_ROWS)
    fields = [field.with_metadata({"description": columns.get(field.name, "")}) for field in batches.schema]
    schema = pa.schema(fields, {"description": row, "paperlode_format": str(FORMAT_VERSION)})
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch.cast(schema))


def frames(rows: DuckDBPyRelation, *, flat: bool) -> Iterator[pl.DataFrame]:
    """At least one frame, of text, numbers and booleans and, unless `flat`, of lists and structs."""
    plain = rows.project(", ".join(_plain(f"#{place}", kind, flat) for place, kind in enumerate(rows.types, 1)))
    names = _distinct(rows.columns)
    batches = plain.to_arrow_reader(BATCH_ROWS)
    batch = next(batches, pa.RecordBatch.from_pylist([], batches.schema))
    while batch is not None:
        frame = cast(pl.DataFrame, pl.from_arrow(batch.rename_columns(names)))
        yield frame.cast({name: _number(kind) for name, kind in frame.schema.items() if isinstance(kind, pl.Decimal)})
        batch = next(batches, None)


def _plain(column: str, kind: DuckDBPyType, flat: bool) -> str:
    if kind.id in _NESTED:
        return f"to_json({column})::VARCHAR" if flat else column
    return column if kind.id in _PLAIN else f"{column}::VARCHAR"


def _number(kind: pl.Decimal) -> pl.DataType:
    """DuckDB's sums arrive as decimals, which JSON would put in quotes."""
    return pl.Float64() if kind.scale else pl.Int128()


def _distinct(names: list[str]) -> list[str]:
    """A join may give two columns one name."""
    distinct: list[str] = []
    for name in names:
        while name in distinct:
            name += "_"
        distinct.append(name)
    return distinct


TEXT_WRITERS = {"csv": write_csv, "json": write_json, "jsonl": write_json_lines}
