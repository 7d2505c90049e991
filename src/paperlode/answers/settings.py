"""What the commands and the flow that read a lake take."""

from dataclasses import dataclass

from paperlode.settings import REQUIRED, FlowSettings, setting


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Which papers are asked about."""

    lake: str = setting(REQUIRED, "The lake: a folder or an s3:// URL.", metavar="DEST", argument=True)
    release: str | None = setting(None, "The release to read. By default, the newest complete one.", metavar="NAME")
    cohort: str | None = setting(
        None, "Only the papers in this list: one DOI or id a line, or a CSV with a column of them.", metavar="FILE"
    )
    by: list[str] | None = setting(None, "Also group the indicators by this column of the list.", metavar="COLUMN")


@dataclass(frozen=True, kw_only=True)
class SqlSettings(Scope):
    query: str = setting(
        REQUIRED, "DuckDB's SQL, or - for standard input. Try SHOW TABLES.", metavar="QUERY", argument=True
    )
    format: str = setting("table", "table, csv, json or jsonl.", metavar="FORMAT")


@dataclass(frozen=True, kw_only=True)
class ExportSettings(Scope):
    table: str = setting(REQUIRED, "A table or view.", metavar="TABLE", argument=True)
    format: str | None = setting(
        None,
        "csv, jsonl, json or parquet; csl, bibtex or ris for bibliography; scholix for data_links. "
        "By default, what the name of --out suggests, or else csv.",
        metavar="FORMAT",
    )
    out: str | None = setting(None, "A file or s3:// URL. By default, standard output.", metavar="FILE")
    least_certain: int | None = setting(
        None,
        "Only the N rows that the model is least sure of, as labels to correct and train on. "
        "The formats are then jsonl, conll, bmes, brat, docbin or label-studio; for sharing, csv or jsonl.",
        metavar="N",
    )


@dataclass(frozen=True, kw_only=True)
class PageSettings(Scope):
    out: str = setting("report.html", "The page to write: a file or an s3:// URL.", metavar="FILE.html")


@dataclass(frozen=True, kw_only=True)
class MetricsSettings(Scope):
    out: str | None = setting(
        None, "A folder or s3:// URL. By default, _metrics/release=<release> in the lake.", metavar="FOLDER"
    )


@dataclass(frozen=True, kw_only=True)
class ReportSettings(MetricsSettings, FlowSettings):
    """What the flow takes."""
