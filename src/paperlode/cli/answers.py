"""Commands that read a lake."""

import sys

import typer

from paperlode.answers.settings import ExportSettings, MetricsSettings, PageSettings, SqlSettings
from paperlode.cli.options import options_of

commands = typer.Typer()


@commands.command()
@options_of(SqlSettings)
def sql(settings: SqlSettings) -> None:
    """Run a query over a lake's tables and metric views."""
    from paperlode.answers.questions import print_answer

    print_answer(settings)


@commands.command()
@options_of(ExportSettings)
def export(settings: ExportSettings) -> None:
    """Write a table or view in a format for other tools."""
    from paperlode.answers import exports

    exports.export(settings)


@commands.command()
@options_of(PageSettings)
def report(settings: PageSettings) -> None:
    """Write one HTML page, which works offline, on what the papers use, cite and share."""
    from paperlode.answers.questions import opened
    from paperlode.report import write_page

    with opened(settings) as database:
        write_page(database, settings.out)
    print(f"Wrote {settings.out}.", file=sys.stderr)


@commands.command()
@options_of(MetricsSettings)
def metrics(settings: MetricsSettings) -> None:
    """Write each metric view as a Parquet file."""
    from paperlode.answers.exports import metrics_folder, write_metrics
    from paperlode.answers.questions import opened

    with opened(settings) as database:
        folder = metrics_folder(database, settings.out)
        write_metrics(database, folder)
    print(f"Wrote the metrics to {folder}.", file=sys.stderr)
