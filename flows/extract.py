"""The main flow: one release, from shards to checked tables."""

import logging
import time

from paperlode.errors import PaperlodeError
from paperlode.flows.artifacts import show_lines, show_outcome
from paperlode.flows.cluster import Cluster, worker_count
from paperlode.flows.definition import settings_flow
from paperlode.flows.release_run import ReleaseRun
from paperlode.lake import housekeeping
from paperlode.lake.lock import holding
from paperlode.lake.release import Release
from paperlode.pipeline.plan import check_selection
from paperlode.pipeline.request import Request
from paperlode.settings import RunSettings

logger = logging.getLogger(__name__)


@settings_flow(RunSettings, "extract")
def extract(settings: RunSettings) -> str:
    """Extract datasets, software, references and data sharing from one release, and publish them as Parquet."""
    request = Request(settings)
    with Cluster(settings) as cluster:
        name = run_release(request, settings.release, cluster)
    if settings.keep is not None and not settings.dry_run:
        for old in housekeeping.beyond_newest(request.store, settings.keep, like=name):
            housekeeping.drop(request.store, old)
            logger.info("Dropped release %s.", old)
    return name


def run_release(request: Request, release_name: str | None, cluster: Cluster) -> str:
    """Bring one release up to date, and return its name. Raises unless it ends complete."""
    settings, started = request.settings, time.monotonic()
    sources = request.sources_of(release_name)
    if settings.dry_run:
        lines = list(request.dry_run(sources.name, worker_count(settings)))
        logger.info("%s", "\n".join(lines))
        show_lines("paperlode-plan", f"Plan for release {sources.name}", lines)
        return sources.name
    release = Release(request.store, sources.name)
    check_selection(release, request.recipe.selection)
    with holding(release) as claim:
        outcome = ReleaseRun(request.plan(sources), claim, settings, cluster).run()
    outcome.seconds = time.monotonic() - started
    logger.info("%s", "\n".join(outcome.lines()))
    show_outcome(outcome)
    if complaint := outcome.complaint(settings.out):
        if outcome.failures or not settings.shards or outcome.record.state == "flagged":
            raise PaperlodeError(complaint)
        logger.warning("%s", complaint)  # the shards that were asked for are published
    return sources.name
