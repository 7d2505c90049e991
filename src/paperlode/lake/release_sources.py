"""Which files belong to a release, when a source holds many releases."""

import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

from paperlode.errors import UsageError
from paperlode.lake import datasets_api
from paperlode.lake.access import canonical
from paperlode.lake.release import date_in
from paperlode.lake.sources import subfolders

logger = logging.getLogger(__name__)
PLACEHOLDER = "{release}"
_RELEASE_FOLDER = re.compile(r"(release=)?\d{4}-?\d\d-?\d\d(v\d+)?")


class ReleaseSources(NamedTuple):
    name: str
    full_text: list[str]
    metadata: list[str]


def releases_in(source: str) -> dict[str, str]:
    """The location of each release that a source holds, oldest first. Empty if it is not divided into releases."""
    if source.startswith(datasets_api.SCHEME):
        dataset, _, pinned = source.removeprefix(datasets_api.SCHEME).strip("/").partition("/")
        names = [pinned] if pinned not in ("", "latest") else datasets_api.releases()
        return {name: f"{datasets_api.SCHEME}{dataset}/{name}" for name in names}
    prefix, placeholder, rest = source.partition(PLACEHOLDER)
    if placeholder:
        parent, _, start = prefix.rpartition("/")
        folders = [name for name in subfolders(canonical(parent or ".")) if name.startswith(start)]
        found = {name.removeprefix(start): prefix + name.removeprefix(start) + rest for name in folders}
    else:
        folders = [name for name in subfolders(canonical(source)) if _RELEASE_FOLDER.fullmatch(name)]
        found = {name.removeprefix("release="): f"{source.rstrip('/')}/{name}" for name in folders}
    return dict(sorted(found.items(), key=lambda item: (date_in(item[0]) or "", item[0])))


def resolve(sources: Sequence[str], metadata: Sequence[str], release: str | None) -> ReleaseSources:
    """Pin the release, and find its part of each source."""
    held = {source: releases_in(source) for source in (*sources, *metadata)}
    name = _pin(release, {source: held[source] for source in sources})
    full_text, beside = [], []
    for source in sources:
        location = _location_of(source, held[source], name)
        if held[source] and location is None:
            raise UsageError(f"{source} has no release {name}: its newest is {list(held[source])[-1]}.")
        text, papers = _datasets_of(location) if location else ([source], [])
        full_text += text
        beside += papers
    chosen = [found for source in metadata if (found := _metadata_of(source, held[source], name))]
    return ReleaseSources(name, full_text, chosen if metadata else list(dict.fromkeys(beside)))


def _location_of(source: str, held: dict[str, str], name: str) -> str | None:
    """A name of the user's own, such as 2026-11-03-new-model, reads the release of its date, or the pinned one."""
    if source.rstrip("/") in held.values():
        return source.rstrip("/")
    dated = (location for other, location in held.items() if date_in(name) and date_in(other) == date_in(name))
    return held.get(name) or next(dated, None)


def _pin(release: str | None, held: dict[str, dict[str, str]]) -> str:
    divided = next((source for source, releases in held.items() if releases), None)
    if release not in (None, "latest"):
        return str(release)
    if divided is None:
        if release == "latest":
            raise UsageError("--release latest needs s2://DATASET, or a source with a dated folder for each release.")
        return "default"
    if release is None and not divided.startswith(datasets_api.SCHEME):
        raise UsageError(
            f"{divided} has a folder for each release: choose one with --release NAME or --release latest, "
            f"or read them all as one with '{divided.rstrip('/')}/*'."
        )
    return list(held[divided])[-1]


def _datasets_of(location: str) -> tuple[list[str], list[str]]:
    """A release's full text, and the `papers` dataset that comes with it."""
    if location.startswith(datasets_api.SCHEME):
        release = location.rpartition("/")[2]
        papers = _metadata_of("s2://papers", {release: f"{datasets_api.SCHEME}papers/{release}"}, release)
        return [location], [papers] if papers else []
    folders = subfolders(canonical(location))
    text = next((name for name in ("s2orc_v2", "s2orc") if name in folders), None)
    if text is None:
        return [location], []
    return [f"{location}/{text}"], [f"{location}/papers"] if "papers" in folders else []


def _metadata_of(source: str, held: dict[str, str], release: str) -> str | None:
    if not held:
        return source
    location = _location_of(source, held, release) or (next(iter(held.values())) if len(held) == 1 else None)
    if location and location.startswith(datasets_api.SCHEME):
        dataset, pinned = location.removeprefix(datasets_api.SCHEME).split("/")
        location = location if dataset in datasets_api.datasets(pinned) else None
    if location is None:
        logger.warning("%s has nothing for release %s, so year, venue and fields will be missing.", source, release)
    return location
