"""Commands that write a lake."""

import typer

from paperlode.cli.launching import launch
from paperlode.cli.options import options_of
from paperlode.settings import BackfillSettings, ExtractionSettings, RunSettings

commands = typer.Typer()


@commands.command()
@options_of(RunSettings)
def run(settings: RunSettings) -> None:
    """Extract from shards of papers, and publish validated Parquet. A second run does only what changed."""
    if settings.dry_run and not settings.secrets:
        _print_plans(settings, [settings.release])
    else:
        launch("extract", "extract", settings)


@commands.command()
@options_of(BackfillSettings)
def backfill(settings: BackfillSettings) -> None:
    """Run a range or list of releases, oldest first."""
    if settings.dry_run and not settings.secrets:
        from paperlode.pipeline.request import releases_to_backfill

        _print_plans(settings, [*releases_to_backfill(settings)])
    else:
        launch("backfill", "backfill", settings)


def _print_plans(settings: ExtractionSettings, releases: list[str | None]) -> None:
    """A dry run needs no Prefect server, unless its credentials are there."""
    from paperlode.flows.cluster import worker_count
    from paperlode.pipeline.request import Request

    request = Request(settings)
    for release in releases:
        print(*request.dry_run(release, worker_count(settings)), sep="\n")
