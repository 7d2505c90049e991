"""The built-in catalogue of one kind, under the user's catalogues."""

import functools
from collections.abc import Sequence
from pathlib import Path

from paperlode.catalogs.entity import DATA, Entity, name_key
from paperlode.catalogs.files import read_catalog, with_names_of
from paperlode.resources import Resources


def load_catalog(kind: str, resources: Resources) -> Sequence[Entity]:
    """The catalogue of "datasets" or "software": entities with distinct ids, the user's first."""
    return _load(kind, resources.catalog_files(kind))


@functools.cache
def _load(kind: str, paths: tuple[Path, ...]) -> Sequence[Entity]:
    entities: list[Entity] = []
    for path in paths:
        entities = _overlay(entities, read_catalog(path))
    built_in = [each for path in sorted((DATA / kind).glob("*.csv")) for each in read_catalog(path, built_in=True)]
    return _overlay(entities, built_in)


def _overlay(winners: list[Entity], others: list[Entity]) -> list[Entity]:
    """Both lists. Where they hold the same thing, the winner keeps its id and takes over the other's names."""
    if not winners:
        return others
    merged = {entity.id: entity for entity in winners}
    by_name = {name_key(name): entity for entity in reversed(winners) for name in entity.base_names}
    for other in others:
        namesakes = [by_name[key] for name in other.names if (key := name_key(name)) in by_name]
        same_id = [merged[other.id]] if other.id in merged else []
        if twin := next((each for each in same_id + namesakes if _are_twins(each, other)), None):
            merged[twin.id] = with_names_of(merged[twin.id], other)
        else:
            merged.setdefault(other.id, other)
    return list(merged.values())


def _are_twins(winner: Entity, other: Entity) -> bool:
    """They share a name, and that is no accident as with two things called SGD."""
    keys = set(map(name_key, winner.names))
    shared = [name for name in other.names if name_key(name) in keys]
    is_bare = not (winner.full_name or winner.description)  # so nothing says that it is something else
    if winner.id == other.id:
        return bool(shared)
    return any(not other.is_ambiguous(name) or (name == other.name and is_bare) for name in shared)
