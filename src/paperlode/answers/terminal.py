"""A query's rows as a table to read."""

import re
import sys
from typing import Any

from duckdb import DuckDBPyRelation
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from paperlode.answers.formats import frames

MOST_ROWS = 1000
_UNWRAPPED = 100_000
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a paper's text must not steer the terminal


def print_table(rows: DuckDBPyRelation) -> None:
    frame = next(frames(rows.limit(MOST_ROWS + 1), flat=True))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, kind in frame.schema.items():
        table.add_column(_cell(name), justify="right" if kind.is_numeric() else "left", overflow="fold")
    for row in frame.head(MOST_ROWS).iter_rows():
        table.add_row(*map(_cell, row))
    Console(width=None if sys.stdout.isatty() else _UNWRAPPED).print(table)
    if len(frame) > MOST_ROWS:
        print(f"These are the first {MOST_ROWS:,} rows: --format csv prints them all.", file=sys.stderr)


def _cell(value: Any) -> Text:
    if value is None:
        return Text("NULL", "dim")
    if isinstance(value, float):
        return Text(f"{value:.4g}" if abs(value) < 1 else str(round(value, 4)))
    return Text(str(value).lower() if isinstance(value, bool) else _CONTROL.sub(" ", str(value)))
