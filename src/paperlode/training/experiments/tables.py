"""A study's figures as tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import msgspec
import pyarrow as pa

from paperlode.answers.formats import write_csv
from paperlode.answers.output import output_file
from paperlode.training.experiments.study import Figure, Result

COLUMNS = ("part", "system", "test", *Result.__struct_fields__, "published")


def as_row(figure: Figure) -> dict[str, Any]:
    numbers = msgspec.structs.asdict(figure.result) | {"published": figure.published}
    rounded = {name: None if value is None else round(value, 4) for name, value in numbers.items()}
    return {"part": figure.part, "system": figure.system, "test": figure.test, **rounded}


def write_rows(path: Path, rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> None:
    table = pa.table({column: [row[column] for row in rows] for column in columns})
    with output_file(str(path)) as file, duckdb.connect() as connection:
        write_csv(connection.from_arrow(table), file)


def by_part(figures: Iterable[Figure]) -> dict[str, list[Figure]]:
    parts: dict[str, list[Figure]] = {}
    for figure in figures:
        parts.setdefault(figure.part, []).append(figure)
    return parts


def as_markdown(title: str, figures: Sequence[Figure]) -> str:
    tables = (f"## {part}\n\n{_table(own)}" for part, own in by_part(figures).items())
    return "\n\n".join([f"# {title}", "Per cent, with the paper's figure in brackets.", *tables]) + "\n"


def _table(figures: Sequence[Figure]) -> str:
    cells = {(figure.system, figure.test): _cell(figure) for figure in figures}
    systems, tests = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    rows = [[system, *(cells.get((system, test), "") for test in tests)] for system in systems]
    return "\n".join(f"| {' | '.join(row)} |" for row in [["", *tests], ["---", *["--:"] * len(tests)], *rows])


def _cell(figure: Figure) -> str:
    deviation = "" if figure.result.deviation is None else f" ± {100 * figure.result.deviation:.1f}"
    published = "" if figure.published is None else f" ({round(100 * figure.published, 1):g})"
    return f"{100 * figure.result.value:.1f}{deviation}{published}"
