"""The data dictionary, as Markdown."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from paperlode.schemas.table import FORMAT_VERSION, Column, Table

_INTRODUCTION = f"""\
# Data dictionary

<!-- Generated from schemas/ by `make docs`. -->

Tables lie in `DEST/<table>/release=<release>/*.parquet`. Each file holds these descriptions, and its format version
({FORMAT_VERSION}) under the key `paperlode_format`. A column in bold is never null.
`char_start` and `char_end` count characters of `paper.text`, from 0, end exclusive; for the `s2orc` format that text is
`content.text`, unchanged.
"""


def _type_name(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"list of {_type_name(kind.value_type)}"
    if pa.types.is_struct(kind):
        return "{" + ", ".join(field.name for field in kind) + "}"
    return str(kind)


def _row(column: Column) -> str:
    name = f"**`{column.name}`**" if column.required else f"`{column.name}`"
    values = f" One of {', '.join(f'`{value}`' for value in column.values)}." if column.values else ""
    bounds = f" From {column.bounds[0]} to {column.bounds[1]}." if column.bounds else ""
    return f"| {name} | {_type_name(column.type)} | {column.description}{values}{bounds} |"


def _lines(table: Table) -> Iterator[str]:
    yield from (f"## {table.name}", "", f"{table.row} Key: {', '.join(f'`{name}`' for name in table.key)}.", "")
    yield from ("| Column | Type | Meaning |", "| --- | --- | --- |", *map(_row, table.columns), "")


def data_dictionary(tables: Iterable[Table]) -> str:
    return "\n".join([_INTRODUCTION, *(line for table in tables for line in _lines(table))])
