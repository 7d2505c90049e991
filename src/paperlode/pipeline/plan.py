"""What a run has to do, and why. Planning writes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

import msgspec

from paperlode.errors import PaperlodeError, UsageError
from paperlode.lake.manifests import Carry, Manifest, ReleaseRecord, Selection, Shard, SourceFile, digest
from paperlode.lake.release import Release
from paperlode.lake.release_sources import ReleaseSources
from paperlode.lake.shards import find_shards, read_shard
from paperlode.lake.sources import list_files, open_file
from paperlode.pipeline.fingerprints import code_fingerprint
from paperlode.pipeline.recipe import Recipe
from paperlode.pipeline.reuse import choose_carry
from paperlode.readers import read_metadata
from paperlode.settings import ExtractionSettings


class Step(NamedTuple):
    shard: Shard
    reason: str
    parts: tuple[str, ...] = ()  # the extractors to run
    is_staged: bool = False  # an earlier run has extracted them


@dataclass(frozen=True)
class Plan:
    release: Release
    recipe: Recipe
    record: ReleaseRecord  # with the shards that the release will have
    steps: list[Step]  # for the shards that the run was asked for
    current: list[Shard]  # those of them with nothing to do
    absent: list[Shard]  # in the release, but not in the sources
    metadata_files: list[SourceFile]
    metadata: str | None  # their fingerprint
    carry: Carry | None

    @cached_property
    def given(self) -> set[str]:
        return {shard.key for shard in (*self.current, *(step.shard for step in self.steps))}


def check_selection(release: Release, selection: Selection) -> ReleaseRecord:
    """The release's record, new if need be. A release holds one selection of papers."""
    record = release.record()
    if record is None or not (record.selection == selection or release.published()):
        return ReleaseRecord(name=release.name, selection=selection)
    if record.selection != selection:
        raise UsageError(
            f"Release {release.name} was made with {_describe(record.selection)}, and this run has "
            f"{_describe(selection)}: give the same, or write to another --release."
        )
    return record


def _describe(selection: Selection) -> str:
    chosen = [
        selection.ids and f"--ids (a list with the digest {selection.ids[:8]})",
        selection.sample and f"--sample {selection.sample:g}",
        selection.limit and f"--limit {selection.limit}",
    ]
    return " and ".join(str(each) for each in chosen if each) or "no --ids, --sample or --limit"


def make_plan(release: Release, sources: ReleaseSources, recipe: Recipe, settings: ExtractionSettings) -> Plan:
    record = check_selection(release, recipe.selection)
    metadata_files = list({file.location: file for source in sources.metadata for file in list_files(source)}.values())
    versions = [(file.name, file.version) for file in metadata_files]
    metadata = digest(versions, code_fingerprint("paperlode.readers")) if metadata_files else None
    found = _within_limit(find_shards(sources.full_text, record.shards, prune=settings.prune), recipe)
    given = {shard.key: shard for shard in found}
    absent = [shard for key, shard in record.shards.items() if key not in given]
    fingerprints = recipe.part_fingerprints()
    carry = choose_carry(release, fingerprints)
    published = release.published()
    staged = {key: manifest for key, manifest in release.staged().items() if _can_be_completed(manifest, carry)}
    chosen = _matching(found, settings.shards)
    steps = [
        _step(shard, recipe, fingerprints, metadata, published.get(shard.key), staged.get(shard.key))
        for shard in chosen
    ]
    if any(step.reason for step in steps):
        _check_metadata(metadata_files)
    return Plan(
        release=release,
        recipe=recipe,
        record=msgspec.structs.replace(record, shards=given if settings.prune else record.shards | given),
        steps=[step for step in steps if step.reason],
        current=[step.shard for step in steps if not step.reason],
        absent=absent,
        metadata_files=metadata_files,
        metadata=metadata,
        carry=carry,
    )


def _can_be_completed(staged: Manifest, carry: Carry | None) -> bool:
    """Whether the rows that it left to the previous release are still there."""
    return staged.carry is None or (
        carry is not None and (staged.carry.release, staged.carry.stamp) == (carry.release, carry.stamp)
    )


def _check_metadata(files: list[SourceFile]) -> None:
    """The wrong kind of file is better known now than after a day of extraction."""
    for file in files:
        with open_file(file, 1 << 20) as stream:
            next(read_metadata(stream, file.location), None)


def _matching(shards: list[Shard], patterns: list[str] | None) -> list[Shard]:
    chosen = set()
    for pattern in patterns or ["*"]:
        matches = {
            shard.key
            for shard in shards
            if pattern in (shard.key, shard.name) or fnmatchcase(f"/{shard.files[0].location}", f"*/{pattern}")
        }
        if not matches:
            raise UsageError(f"--shard {pattern} matches none of the {len(shards)} shards, such as {shards[0].name}.")
        chosen |= matches
    return [shard for shard in shards if shard.key in chosen]


def _within_limit(shards: list[Shard], recipe: Recipe) -> list[Shard]:
    """The shards that hold the first --limit papers, the last of them with the number to take from it."""
    if (limit := recipe.selection.limit) is None:
        return shards
    is_selected, seen = recipe.selector(), set()
    for index, shard in enumerate(shards):
        own = set()
        try:
            for _, record in read_shard(shard):
                if record.paper and is_selected(record.paper):
                    own.add(record.paper.id)
                    seen.add(record.paper.id)
                if len(seen) == limit:
                    return [*shards[:index], msgspec.structs.replace(shard, limit=len(own))]
        except PaperlodeError:
            continue  # its task will fail, and say why
    return shards


def _step(
    shard: Shard,
    recipe: Recipe,
    wanted: Mapping[str, str],
    metadata: str | None,
    old: Manifest | None,
    staged: Manifest | None,
) -> Step:
    reading = recipe.reading_fingerprint(shard)
    is_read = old is not None and old.reading == reading
    every_part = recipe.parts_beside(old)
    parts = (
        tuple(part for part in recipe.extractors if old.parts.get(part) != wanted[part])
        if old and is_read
        else every_part
    )
    if not parts and old:
        if not old.is_whole:
            return Step(shard, "its publishing was interrupted")
        return Step(shard, "the metadata is new" if metadata not in (None, old.metadata) else "")
    if staged and staged.reading == reading and staged.parts.items() <= wanted.items():
        fills_the_gap = old and old.has_same_papers(staged) and set(parts) <= set(staged.parts)
        if set(every_part) <= set(staged.parts) or fills_the_gap:
            return Step(shard, "it is extracted, and not yet published", is_staged=True)
    if old is None:
        return Step(shard, "it is not published", parts)
    if not is_read:
        return Step(shard, "its input changed" if old.input != shard.version else "the readers changed", parts)
    return Step(shard, f"new or changed: {', '.join(parts)}", parts)
