"""Which shard each paper belongs to, and what must be published once that is known."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

import polars as pl
import pyarrow as pa

from paperlode.lake.manifests import Manifest
from paperlode.lake.release import Release
from paperlode.pipeline.plan import Plan
from paperlode.pipeline.publishing import Publication, kept_parts

T = TypeVar("T")


class Ownership:
    """An id that several shards hold belongs to the one whose name sorts first."""

    def __init__(self, plan: Plan, staged_keys: Iterable[str]) -> None:
        release, staged = plan.release, plan.release.staged()
        self._plan = plan
        self.staged = {key: staged[key] for key in staged_keys}
        self.published = {key: each for key, each in release.published().items() if key in plan.record.shards}
        self._keys = sorted(self.staged | self.published, key=lambda key: plan.record.shards[key].order)
        self._papers = {key: self._read_index(release, key) for key in self._keys}
        self.yielded = _later_repeats(self._papers)

    def _read_index(self, release: Release, key: str) -> pl.DataFrame:
        path = release.staged_path(key, "papers") if key in self.staged else release.index_path(key)
        return pl.DataFrame(release.store.read_parquet(path, ["paper_id", "reused"]))

    def to_extract_again(self) -> list[str]:
        """Shards that left out a paper which no earlier shard holds any longer."""
        return [
            key
            for key, old in self.published.items()
            if not set(old.yielded) <= set(self.yielded[key]) and not self._is_replaced(key)
        ]

    def _is_replaced(self, key: str) -> bool:
        return key in self.staged and set(self.published[key].parts) <= set(self.staged[key].parts)

    def to_withdraw(self) -> list[str]:
        """Shards that will hold other papers, and remains of unfinished ones. Beside them a paper could be twice."""
        changed = {
            key for key, new in self.staged.items() if key in self.published and self.published[key].ids != new.ids
        }
        remains = {key for key, _ in self._plan.release.stored()} & (
            self._plan.record.shards.keys() - self.published.keys()
        )
        return sorted(changed | remains)

    def to_shed(self) -> list[Publication]:
        """Published shards that must give up papers before another shard publishes them."""
        leaving = set(self.to_withdraw())
        return [
            Publication(key, sorted({*old.yielded, *self.yielded[key]}))
            for key, old in self.published.items()
            if key not in leaving and not set(self.yielded[key]) <= set(old.yielded if old.is_whole else ())
        ]

    def to_publish(self, failed: Iterable[str]) -> list[Publication]:
        skipped = {*failed, *self.to_extract_again()}
        keys = [key for key in self._keys if key not in skipped and (key in self.staged or self._needs_revision(key))]
        return [
            Publication(
                key,
                self.yielded[key],
                number,
                key in self.staged,
                self._plan.metadata if self._needs_metadata(key) else None,
            )
            for number, key in enumerate(keys)
        ]

    def _needs_revision(self, key: str) -> bool:
        return key in self._plan.given and (not self.published[key].is_whole or self._needs_metadata(key))

    def _needs_metadata(self, key: str) -> bool:
        old = self.published.get(key)
        has_it = (
            old
            and old.is_whole
            and old.metadata == self._plan.metadata
            and kept_parts(old, self._source(key), self.yielded[key])
        )
        return self._plan.metadata is not None and not has_it

    def _source(self, key: str) -> Manifest:
        return self.staged.get(key) or self.published[key]

    def ids(self, key: str, *, reused_only: bool = False) -> pa.Array:
        papers = self._papers[key].filter(
            ~pl.col("paper_id").is_in(self.yielded[key]), pl.col("reused") | (not reused_only)
        )
        return papers["paper_id"].to_arrow()


def _later_repeats(papers: Mapping[str, pl.DataFrame]) -> dict[str, list[str]]:
    repeats: dict[str, list[str]] = {key: [] for key in papers}
    if papers:
        keys = list(papers)
        everything = pl.concat(
            frame.select("paper_id", shard=pl.lit(number, pl.UInt32)) for number, frame in enumerate(papers.values())
        )
        for paper_id, number in everything.filter(~pl.col("paper_id").is_first_distinct()).sort("paper_id").iter_rows():
            repeats[keys[number]].append(paper_id)
    return repeats


def group_size(count: int) -> int:
    """About √count, which keeps the pieces of a routing as few as the shards."""
    return max(math.isqrt(count), 1)


def in_groups(items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    size = group_size(len(items))
    return (tuple(items[start : start + size]) for start in range(0, len(items), size))
