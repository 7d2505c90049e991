"""Many releases, one after another."""

import logging

from paperlode.errors import PaperlodeError
from paperlode.flows.cluster import Cluster
from paperlode.flows.definition import settings_flow
from paperlode.flows.extract import run_release
from paperlode.pipeline.request import Request, releases_to_backfill
from paperlode.settings import BackfillSettings

logger = logging.getLogger(__name__)


@settings_flow(BackfillSettings, "backfill")
def backfill(settings: BackfillSettings) -> list[str]:
    """Extract a range or list of releases, oldest first. It goes on past a release that fails, and resumes."""
    request = Request(settings)
    names, failures = releases_to_backfill(settings), []
    with Cluster(settings) as cluster:
        for name in names:
            try:
                run_release(request, name, cluster)
            except PaperlodeError as error:
                logger.error("Release %s failed. The backfill goes on.", name)
                failures.append(f"{name}: {error}")
    if failures:
        raise PaperlodeError("\n".join([f"{len(failures)} of {len(names)} releases failed.", *failures]))
    return names
