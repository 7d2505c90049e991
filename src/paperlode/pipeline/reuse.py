"""Knowing which papers are unchanged since the previous release."""

import functools
from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from paperlode.lake.manifests import Carry, ReleaseRecord, Selection, digest
from paperlode.lake.release import Release, date_in, release_records
from paperlode.pipeline.target import Target

_KNOWN = "known-papers"


def hash_strings(strings: pa.Array | pa.ChunkedArray | list[str]) -> NDArray[np.uint64]:
    """Hashes that hold within one run. They are never stored for another."""
    return pl.Series(strings, dtype=pl.String).hash().to_numpy()


def choose_carry(release: Release, fingerprints: Mapping[str, str]) -> Carry | None:
    """The intact, complete release that can supply the most extractors' rows; of those, the nearest before this one."""

    def parts_of(record: ReleaseRecord) -> tuple[str, ...]:
        return tuple(part for part, fingerprint in fingerprints.items() if record.parts.get(part) == [fingerprint])

    def merit(record: ReleaseRecord) -> tuple[int, bool, bool]:
        is_earlier = (date_in(record.name) or "") <= (date_in(release.name) or "~")
        return len(parts_of(record)), record.selection == Selection(), is_earlier

    for record in sorted(release_records(release.store), key=merit)[::-1]:  # of equals, the newest first
        is_other = record.state == "complete" and record.name != release.name
        if is_other and parts_of(record) and digest(Release(release.store, record.name).published()) == record.stamp:
            return Carry(record.name, record.stamp, parts_of(record))
    return None


def list_known_papers(release: Release, previous: str) -> None:
    """Store eight bytes for each paper of the previous release. A worker loads them once."""
    old = Release(release.store, previous)
    hashes = [np.empty(0, np.uint64)]
    for path in old.table_paths("papers"):
        papers = old.store.read_parquet(path, ["paper_id", "content_hash"])
        hashes.append(hash_strings(pc.binary_join_element_wise(*papers.columns, " ")))
    release.store.write(release.work_path(_KNOWN), np.sort(np.concatenate(hashes)).tobytes())


@functools.lru_cache(1)
def unchanged_test(target: Target) -> Callable[[str, str], bool]:
    """Tells from its id and content hash whether the previous release has a paper."""
    release = target.open()
    known = np.frombuffer(release.store.read(release.work_path(_KNOWN)) or b"", np.uint64)

    def is_unchanged(paper_id: str, content_hash: str) -> bool:
        wanted = hash_strings([f"{paper_id} {content_hash}"])[0]
        place = known.searchsorted(wanted)
        return bool(place < len(known) and known[place] == wanted)

    return is_unchanged
