"""Asking a lake a question in SQL."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import polars as pl

from paperlode.answers.cohort import read_cohort
from paperlode.answers.database import Database, open_database
from paperlode.answers.formats import TEXT_WRITERS
from paperlode.answers.settings import Scope, SqlSettings
from paperlode.answers.terminal import print_table
from paperlode.errors import UsageError
from paperlode.lake.reading import Lake

logger = logging.getLogger(__name__)


@contextmanager
def opened(scope: Scope) -> Iterator[Database]:
    cohort = read_cohort(scope.cohort, scope.by)
    with open_database(Lake(scope.lake, scope.release), cohort) as database:
        if summary := database.cohort_summary():
            logger.warning("%s", summary)
        yield database


def query(
    lake: str | os.PathLike[str],
    sql: str,
    *,
    release: str | None = None,
    cohort: str | os.PathLike[str] | None = None,
    by: str | Sequence[str] = (),
) -> pl.DataFrame:
    """Run SQL over a lake's tables and metric views. `cohort` is a list of papers, and `by` names columns of it."""
    columns = [by] if isinstance(by, str) else list(by)
    scope = Scope(lake=os.fspath(lake), release=release, cohort=os.fspath(cohort) if cohort else None, by=columns)
    with opened(scope) as database:
        rows = database.connection.sql(sql)
        return pl.DataFrame(None if rows is None else rows.to_arrow_table())


def print_answer(settings: SqlSettings) -> None:
    name = settings.format.lower()
    if name != "table" and name not in TEXT_WRITERS:
        raise UsageError(f"There is no format {name!r}: choose from table, {', '.join(TEXT_WRITERS)}.")
    sql = sys.stdin.buffer.read().decode("utf-8-sig") if settings.query == "-" else settings.query
    if not sql.strip():
        raise UsageError('The query is empty. Try "SHOW TABLES".')
    with opened(settings) as database:
        rows = database.connection.sql(sql)
        if rows is None:  # the last statement, such as COPY, gives none
            return
        if name == "table":
            print_table(rows)
        else:
            TEXT_WRITERS[name](rows, sys.stdout.buffer)
