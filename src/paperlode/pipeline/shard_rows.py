"""A shard's rows, chunk by chunk, with every record accounted for."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import BinaryIO, NamedTuple

import msgspec
import pyarrow as pa

from paperlode.extractors import EXTRACTORS, select_extractors
from paperlode.lake.manifests import Carry, Counts, Crash, Shard
from paperlode.lake.shards import read_shard
from paperlode.paper import Paper
from paperlode.pipeline.recipe import Recipe
from paperlode.pipeline.reuse import unchanged_test
from paperlode.pipeline.target import Target
from paperlode.readers import content_hash
from paperlode.rows import CHUNK_PAPERS, UNSTORABLE, Extraction, ExtractorError, Findings, to_arrow
from paperlode.schemas.table import Table


class StageJob(msgspec.Struct, frozen=True):
    target: Target
    recipe: Recipe
    installation: str
    shard: Shard
    parts: tuple[str, ...]  # the extractors to run
    carry: Carry | None


class _Read(NamedTuple):
    location: str
    line: int
    paper: Paper


class ShardRows:
    def __init__(self, job: StageJob, earlier_crashes: dict[str, Crash], rejects: BinaryIO) -> None:
        self.counts = Counts()
        self.ids: set[str] = set()
        self.crashes: dict[str, Crash] = {}
        carried = tuple(part for part in job.carry.parts if part in job.parts) if job.carry else ()
        self.carry = msgspec.structs.replace(job.carry, parts=carried) if job.carry and carried else None
        self._job, self._rejects = job, rejects
        # A paper that an extractor rejected stays out of every table until that extractor runs again.
        self._standing = {paper: crash for paper, crash in earlier_crashes.items() if crash.extractor not in job.parts}
        extractors = [extractor for extractor in select_extractors(job.parts) if extractor.name in job.parts]
        self._extraction = Extraction(extractors, job.recipe.resources())

    def chunks(self, tables: Sequence[Table]) -> Iterator[tuple[dict[str, Paper], dict[str, pa.Table]]]:
        """Some papers by id, and their rows by table."""
        extracted = ((read, findings) for read in self._selected() if (findings := self._extract(read)))
        while chunk := list(islice(extracted, CHUNK_PAPERS)):
            try:
                rows = _convert(tables, chunk)
            except UNSTORABLE:
                chunk = [(read, findings) for read, findings in chunk if self._is_storable(read, findings, tables)]
                rows = _convert(tables, chunk)
            self.counts.papers += len(chunk)
            self.counts.reused += sum(findings["papers"][0]["reused"] for _, findings in chunk)
            yield {read.paper.id: read.paper for read, _ in chunk}, rows

    def _selected(self) -> Iterator[_Read]:
        is_selected, limit = self._job.recipe.selector(), self._job.shard.limit
        for file, (line, paper, reason) in read_shard(self._job.shard):
            self.counts.records += 1
            if paper is None:
                self._reject(file.location, line, None, str(reason))
            elif not is_selected(paper):
                self.counts.filtered += 1
            elif paper.id in self.ids:
                self.counts.duplicates += 1
            else:
                self.ids.add(paper.id)
                yield _Read(file.location, line, paper)
            if len(self.ids) == limit:
                return

    def _extract(self, read: _Read) -> Findings | None:
        paper = read.paper
        if crash := self._standing.get(paper.id):
            self._crash(read, crash)
            return None
        paper_hash = content_hash(paper)
        is_reused = self.carry is not None and unchanged_test(self._job.target)(paper.id, paper_hash)
        try:
            findings = self._extraction.findings(
                paper, paper_hash, self.carry.parts if self.carry and is_reused else ()
            )
        except ExtractorError as error:
            self._crash(read, Crash(error.extractor, str(error)))
            return None
        findings["papers"][0]["reused"] = is_reused
        return findings

    def _is_storable(self, read: _Read, findings: Findings, tables: Sequence[Table]) -> bool:
        for table in tables:
            try:
                to_arrow(table, [findings])
            except UNSTORABLE as error:
                maker = next((extractor.name for extractor in EXTRACTORS if table in extractor.tables), "reader")
                self._crash(read, Crash(maker, str(ExtractorError(maker, read.paper.id, error))))
                return False
        return True

    def _crash(self, read: _Read, crash: Crash) -> None:
        self.ids.discard(read.paper.id)
        self.crashes[read.paper.id] = crash
        self._reject(read.location, read.line, read.paper.id, crash.reason)

    def _reject(self, location: str, line: int, paper_id: str | None, reason: str) -> None:
        self.counts.rejects += 1
        reason = reason.encode(errors="replace").decode()
        self._rejects.write(
            msgspec.json.encode({"shard": location, "line": line, "paper_id": paper_id, "reason": reason}) + b"\n"
        )


def _convert(tables: Sequence[Table], chunk: list[tuple[_Read, Findings]]) -> dict[str, pa.Table]:
    return {table.name: to_arrow(table, (findings for _, findings in chunk)) for table in tables}
