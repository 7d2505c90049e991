"""Tables and views as files for other tools."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import PurePath
from typing import BinaryIO

from paperlode.answers.database import Database, missing_tables, not_made
from paperlode.answers.formats import BATCH_ROWS, TEXT_WRITERS, write_parquet
from paperlode.answers.labelling import export_least_certain
from paperlode.answers.output import output_file
from paperlode.answers.questions import opened
from paperlode.answers.scholix import scholix_lines
from paperlode.answers.settings import ExportSettings
from paperlode.answers.views import METRICS, VIEWS
from paperlode.errors import UsageError
from paperlode.extractors import TABLES
from paperlode.lake.access import canonical
from paperlode.references.formats import WRITERS

_ONLY_FOR = {"csl": "bibliography", "bibtex": "bibliography", "ris": "bibliography", "scholix": "data_links"}
_FORMATS = (*TEXT_WRITERS, "parquet", *_ONLY_FOR)
_OTHER_NAMES = {"bib": "bibtex", "csl-json": "csl", "csljson": "csl", "ndjson": "jsonl"}


def export(settings: ExportSettings) -> None:
    name = settings.table.lower()
    format_name = _format_of(settings, name) if settings.least_certain is None else ""
    with opened(settings) as database:
        _check_name(database, name)
        if settings.out:
            refuse_among_tables(database, settings.out)
        if settings.least_certain is not None:
            export_least_certain(database, name, settings.least_certain, settings.out, settings.format)
            return
        with output_file(settings.out) if settings.out else nullcontext(sys.stdout.buffer) as out:
            write_table(database, name, format_name, out)


def write_table(database: Database, name: str, format_name: str, out: BinaryIO) -> None:
    if format_name in _ONLY_FOR:
        texts = scholix_lines(database) if format_name == "scholix" else _references(database, format_name)
        out.writelines(text.encode() for text in texts)
        return
    order = f" ORDER BY {VIEWS[name].order}" if name in VIEWS and VIEWS[name].order else ""
    rows = database.connection.sql(f"FROM {name}{order}")
    if format_name == "parquet":
        write_parquet(rows, out, *_description(name))
    else:
        TEXT_WRITERS[format_name](rows, out)


def metrics_folder(database: Database, out: str | None) -> str:
    if out is not None:
        refuse_among_tables(database, f"{out}/metrics.parquet")
        return canonical(out)
    if database.cohort:
        raise UsageError("A cohort's metrics would replace the whole release's: name another folder with --out.")
    return database.lake.store.url(f"_metrics/release={database.lake.release}")


def write_metrics(database: Database, folder: str) -> None:
    """One Parquet file for each metric."""
    for view in METRICS:
        with output_file(f"{folder}/{view.name}.parquet") as out:
            database.compute_metrics()
            write_table(database, view.name, "parquet", out)


def refuse_among_tables(database: Database, file: str) -> None:
    """Readers take any folder of the lake for a table, unless its name starts with an underscore."""
    location = canonical(file)
    inside = location.removeprefix(database.lake.store.location + "/")
    if inside != location and not inside.startswith("_") and ("/" in inside or inside.endswith(".parquet")):
        raise UsageError(
            f"{location.rpartition('/')[0]} is among the lake's tables: "
            "write outside the lake, or in a folder whose name starts with _."
        )


def _format_of(settings: ExportSettings, table: str) -> str:
    written = (settings.format or PurePath(settings.out or "").suffix[1:] or "csv").lower()
    name = _OTHER_NAMES.get(written, written)
    if name not in _FORMATS:
        raise UsageError(f"There is no format {written!r}: give --format with one of {', '.join(_FORMATS)}.")
    if _ONLY_FOR.get(name, table) != table:
        raise UsageError(f"The format {name} is for the table {_ONLY_FOR[name]}, not {table}.")
    if name == "parquet" and not settings.out and sys.stdout.isatty():
        raise UsageError("Parquet is not text: name a file with --out.")
    return name


def _check_name(database: Database, name: str) -> None:
    if name in missing_tables(database.lake):
        raise not_made(database.lake, name)
    if name not in database.names:
        raise UsageError(f"There is no table or view {name!r}: choose from {', '.join(database.names)}.")


def _description(name: str) -> tuple[str, dict[str, str]]:
    if table := TABLES.get(name):
        return table.row, {column.name: column.description for column in table.columns}
    return VIEWS[name].row, dict(VIEWS[name].columns)


def _references(database: Database, format_name: str) -> Iterator[str]:
    batches = database.connection.sql("FROM bibliography WHERE is_reference").to_arrow_reader(BATCH_ROWS)
    return WRITERS[format_name](row for batch in batches for row in batch.to_pylist())
