"""DuckDB over one release, with every table and view in place."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb

from paperlode.answers.cohort import LISTED, MATCH_SQL, Cohort
from paperlode.answers.scans import Scans
from paperlode.answers.views import BASIC_VIEWS, JOINT_VIEWS, MACROS, VIEWS
from paperlode.answers.views.definition import KINDS, View, union
from paperlode.errors import PaperlodeError, UsageError
from paperlode.extractors import TABLES
from paperlode.lake.reading import Lake
from paperlode.lake.store import Store

Row = dict[str, Any]

_OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_METRICS_MEMORY, _METRICS_THREADS = "2500MB", 4  # past this memory DuckDB uses the temporary folder
_WRONG_QUERY = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException, duckdb.ConversionException)


@contextmanager
def open_database(lake: Lake, cohort: Cohort | None = None) -> Iterator["Database"]:
    """Inside the block, DuckDB's errors become ours."""
    with (
        tempfile.TemporaryDirectory(prefix="paperlode-") as scratch,
        duckdb.connect(config={**_OFFLINE, "temp_directory": scratch}) as connection,
    ):
        connection.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
        if not lake.store.is_local:
            _attach_store(connection, lake.store)
        try:
            yield Database(connection, lake, cohort)
        except duckdb.Error as error:
            raise _explained(error, lake) from error


class Database:
    """Views read the schema `internal`, where a table that was not made is empty.

    Users read `main`, where it is missing, so that no query takes "not analysed" for "none found".
    With a cohort, every table holds only its papers.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection, lake: Lake, cohort: Cohort | None) -> None:
        self.connection, self.lake, self.cohort = connection, lake, cohort
        self.scans = Scans(lake, connection)
        self._has_all_metrics = False
        connection.execute("CREATE SCHEMA internal; CREATE SCHEMA stored")
        for macro in MACROS:
            connection.execute(f"CREATE MACRO {macro}")
        with self._internally():
            self._match_cohort()
            self._bind_tables(())  # defining a view opens the files beneath it, which is slow in a bucket
            for view in VIEWS.values():
                self._bind(view.name, view.sql)
                if view.row:
                    self._expose(view.name)
            self._bind_tables(self.scans.shards)
            for name in TABLES.keys() - missing_tables(lake):
                self._expose(name)

    @property
    def names(self) -> list[str]:
        """The tables and views that users can read."""
        tables = [name for name in TABLES if name not in missing_tables(self.lake)]
        return [*tables, *(view.name for view in VIEWS.values() if view.row)]

    def rows(self, query: str, *parameters: Any) -> list[Row]:
        return list(self.connection.sql(query, params=parameters).to_arrow_table().to_pylist())

    def cohort_summary(self) -> str | None:
        if self.cohort is None:
            return None
        [counts] = self.rows("FROM cohort_coverage WHERE dimension = 'all'")
        summary = "Ids in the list: {listed:,}. Found in the release: {found:,}. Not found: {not_found:,}."
        blank = self.cohort.rows_without_id
        return summary.format(**counts) + (f" Rows without an id: {blank:,}." if blank else "")

    def in_cohort(self, scan: str) -> str:
        """A query for the rows of a scan, less those of papers outside the cohort."""
        listed = " WHERE paper_id IN (SELECT paper_id FROM internal.listed_papers)"
        return f"FROM {scan}{listed if self.cohort else ''}"

    def compute_metrics(self, leading: int | None = None) -> None:
        """Store every metric, reading a few shards at a time, in bounded memory. The views then answer at once.

        With `leading`, the joint views cover only so many of each kind's most named entities, which is far quicker.
        """
        if self._has_all_metrics:
            return
        self.connection.execute(f"SET memory_limit = '{_METRICS_MEMORY}'")
        self.connection.execute(f"SET threads = least(current_setting('threads'), {_METRICS_THREADS})")
        with self._internally():
            self._store(BASIC_VIEWS)
            if leading:
                self.connection.execute(f"CREATE OR REPLACE TABLE stored.leaders AS {leaders_sql(leading)}")
            self._store(JOINT_VIEWS, only_leaders=bool(leading))
        self._has_all_metrics = not leading

    def _store(self, views: Sequence[View], only_leaders: bool = False) -> None:
        for number, batch in enumerate(self.scans.batches()):
            self._bind_tables(batch, only_leaders)
            for view in views:
                if view.stage == "tally" and number:
                    self.connection.execute(f"INSERT INTO stored.{view.name} {view.sql}")
                elif view.stage != "metric":
                    self._keep(view)
        self._bind_tables(self.scans.shards)
        for view in views:
            if view.stage == "paper":
                self._bind(view.name, view.sql)
            elif view.stage == "metric":
                self._keep(view)

    def _keep(self, view: View) -> None:
        self.connection.execute(f"CREATE OR REPLACE TABLE stored.{view.name} AS {view.sql}")
        self._bind(view.name, f"FROM stored.{view.name}")

    def _match_cohort(self) -> None:
        self.connection.register("listed", self.cohort.rows if self.cohort else LISTED.empty_table())
        self._bind("papers", f"FROM {self.scans.table('papers', self.scans.shards if self.cohort else ())}")
        self.connection.execute(f"CREATE TABLE internal.listed_papers AS {MATCH_SQL}")
        self.connection.unregister("listed")

    def _bind_tables(self, shards: Sequence[str], only_leaders: bool = False) -> None:
        queries = {name: self.in_cohort(self.scans.table(name, shards)) for name in TABLES}
        for kind, name in KINDS.items() if only_leaders else ():
            queries[name] = (
                f"FROM ({queries[name]}) SEMI JOIN (FROM stored.leaders WHERE kind = '{kind}') USING (entity_id)"
            )
        for name, query in queries.items():
            self._bind(name, query)
        self._bind("analysed_papers", self.in_cohort(self.scans.analysed_papers(shards)))

    def _bind(self, name: str, query: str) -> None:
        self.connection.execute(f"CREATE OR REPLACE VIEW internal.{name} AS {query}")

    def _expose(self, name: str) -> None:
        self.connection.execute(f"CREATE VIEW main.{name} AS FROM internal.{name}")

    @contextmanager
    def _internally(self) -> Iterator[None]:
        self.connection.execute("SET search_path = 'internal,main'")
        yield
        self.connection.execute("SET search_path = 'main'")


def leaders_sql(count: int) -> str:
    """The rows of `entities` that most papers name, so many of each kind."""
    return union(
        f"(FROM entities WHERE kind = '{kind}' ORDER BY papers DESC, entity_id LIMIT {count})" for kind in KINDS
    )


def missing_tables(lake: Lake) -> list[str]:
    return [name for name in TABLES if name != "papers" and name not in lake.tables]


def not_made(lake: Lake, table: str) -> UsageError:
    return UsageError(f"Release {lake.release} has no table {table}: its extractor was left out by --only.")


def _attach_store(connection: duckdb.DuckDBPyConnection, store: Store) -> None:
    # DuckDB asks for the very bytes that it needs; reading ahead would fetch the columns that it skips.
    options = store.fs.storage_options | ({"default_cache_type": "none"} if "s3" in store.fs.protocol else {})
    connection.register_filesystem(type(store.fs)(*store.fs.storage_args, **options))
    connection.execute("SET parquet_metadata_cache = true")


def _explained(error: duckdb.Error, lake: Lake) -> PaperlodeError:
    for name in missing_tables(lake):
        if f"table with name {name} does not exist" in str(error).lower():
            return not_made(lake, name)
    return UsageError(str(error)) if isinstance(error, _WRONG_QUERY) else PaperlodeError(str(error))
