"""A call of `run` or `backfill`, checked before any server, worker or write."""

from collections.abc import Iterator

from paperlode.errors import UsageError
from paperlode.expectations.suites import read_suite
from paperlode.extractors import select_extractors
from paperlode.lake.release import Release, date_in
from paperlode.lake.release_sources import ReleaseSources, releases_in, resolve
from paperlode.lake.store import Store
from paperlode.pipeline.attachments import local_path
from paperlode.pipeline.outcome import dry_run_lines
from paperlode.pipeline.plan import Plan, make_plan
from paperlode.pipeline.recipe import make_recipe
from paperlode.rows import Extraction
from paperlode.settings import BackfillSettings, ExtractionSettings, RunSettings


class Request:
    def __init__(self, settings: ExtractionSettings) -> None:
        if not settings.sources or not all(each.strip() for each in (*settings.sources, settings.out)):
            raise UsageError("Give at least one source, and a lake to write to.")
        if isinstance(settings, RunSettings) and settings.keep is not None and settings.keep < 1:
            raise UsageError("--keep must be at least 1.")
        self.settings = settings
        self.recipe = make_recipe(settings)
        for suite in self.recipe.suites:
            read_suite(local_path(suite))
        if self.recipe.catalogs or self.recipe.models:  # a faulty file is one message here, not one for each shard
            Extraction(select_extractors(self.recipe.extractors), self.recipe.resources())
        self.store = Store(settings.out)
        self.store.check()

    def sources_of(self, release: str | None) -> ReleaseSources:
        return resolve(self.settings.sources, self.settings.metadata or [], release)

    def plan(self, sources: ReleaseSources) -> Plan:
        return make_plan(Release(self.store, sources.name), sources, self.recipe, self.settings)

    def dry_run(self, release: str | None, workers: int) -> Iterator[str]:
        return dry_run_lines(self.plan(self.sources_of(release)), workers, is_pruning=self.settings.prune)


def releases_to_backfill(settings: BackfillSettings) -> list[str]:
    """Oldest first, so that each can reuse the rows of the one before."""
    first, last = settings.from_release, settings.to_release
    if settings.releases and (first or last):
        raise UsageError("Give a range with --from and --to, or a list with --release, not both.")
    available = list(releases_in(settings.sources[0]))
    if not available:
        raise UsageError(
            f"{settings.sources[0]} has no releases: it needs a dated folder for each, or {{release}} in its path."
        )
    if settings.releases:
        names = {name.strip() for listed in settings.releases for name in listed.split(",")}
        return sorted({available[-1] if name == "latest" else name for name in names}, key=_order)
    low, high = _bound(first, available, available[0]), _bound(last, available, available[-1])
    if not (chosen := [name for name in available if low <= _order(name)[0] <= high]):
        raise UsageError(f"No release is in that range: the source has {available[0]} to {available[-1]}.")
    return chosen


def _order(name: str) -> tuple[str, str]:
    return date_in(name) or name, name


def _bound(name: str | None, available: list[str], default: str) -> str:
    name = available[-1] if name == "latest" else name or default
    if name not in available and date_in(name) is None:
        raise UsageError(f"{name!r} is neither a release of the source nor a date written as 2024-01-31.")
    return _order(name)[0]
