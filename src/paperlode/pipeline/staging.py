"""Reading, extracting and validating one shard, as a stream. Its files wait in `_staging/` to be published."""

import logging
import time
from contextlib import ExitStack
from pathlib import Path

import msgspec

from paperlode.errors import PaperlodeError
from paperlode.expectations.gate import Gate, ValidationError
from paperlode.extractors import tables_of
from paperlode.lake.manifests import Counts, Crash, Manifest, digest, encode
from paperlode.lake.release import Release
from paperlode.pipeline.shard_rows import ShardRows, StageJob
from paperlode.pipeline.table_files import TableFile, scratch_folder
from paperlode.rows import CHUNK_PAPERS, rare_garbage_collection
from paperlode.schemas.papers import PAPERS
from paperlode.schemas.table import BOOLEAN, Column, Table

logger = logging.getLogger(__name__)

BATCH_PAPERS = 2500  # validated together
INDEX = Table(
    "papers",
    "A paper as it was read.",
    (*PAPERS.columns, Column("reused", BOOLEAN, "Its rows are carried.")),
    PAPERS.key,
)


def extract_shard(job: StageJob) -> Counts:
    """Read one shard, run the extractors, validate their rows and stage them."""
    if job.recipe.installation() != job.installation:
        raise PaperlodeError("This worker has another version of paperlode or polars than the flow: install the same.")
    release = job.target.open()
    release.unstage(job.shard.key)
    old = release.manifest(release.manifest_path(job.shard.key))
    every_part = job.recipe.parts_beside(old)
    is_partial = old is not None and set(job.parts) < set(every_part)
    manifest = _stage(job, release, old.crashes if old and is_partial else {})
    if old and is_partial and not manifest.has_same_papers(old):  # the other tables are of other papers
        manifest = _stage(msgspec.structs.replace(job, parts=every_part), release, {})
    job.target.open().store.write(release.staged_manifest_path(job.shard.key), encode(manifest))
    counts = manifest.counts
    logger.info("%s papers and %s rejects in %.1f CPU seconds.", counts.papers, counts.rejects, manifest.cpu_seconds)
    return counts


def _stage(job: StageJob, release: Release, earlier_crashes: dict[str, Crash]) -> Manifest:
    started, key = time.process_time(), job.shard.key
    gates = [Gate(table, job.recipe.suite_files(table.name)) for table in tables_of(job.parts)]
    with scratch_folder() as scratch:
        with (scratch / "rejects").open("wb") as rejects:
            reader = ShardRows(job, earlier_crashes, rejects)
            try:
                files = _write_tables(reader, gates, scratch)
            except ValidationError:
                _store_results(release, key, gates)
                raise
        _store_results(job.target.open(), key, gates)
        _store_rejects(job, release, reader.counts, scratch / "rejects")
        for name, file in files.items():
            release.store.upload(file.path, release.staged_path(key, name))
    fingerprints = job.recipe.part_fingerprints()
    return Manifest(
        key=key,
        input=job.shard.version,
        reading=job.recipe.reading_fingerprint(job.shard),
        parts={part: fingerprints[part] for part in job.parts},
        ids=digest(sorted(reader.ids)),
        counts=reader.counts,
        tables={name: file.counts for name, file in files.items()},
        crashes=reader.crashes,
        carry=reader.carry if reader.counts.reused else None,
        cpu_seconds=round(time.process_time() - started, 3),
    )


def _write_tables(reader: ShardRows, gates: list[Gate], scratch: Path) -> dict[str, TableFile]:
    tables = [INDEX, *(gate.table for gate in gates)]
    with rare_garbage_collection(), ExitStack() as stack:
        files = {table.name: stack.enter_context(TableFile(scratch / table.name, table.arrow)) for table in tables}
        for number, (papers, chunk) in enumerate(reader.chunks(tables), 1):
            for name, rows in chunk.items():
                files[name].write(rows)
            for gate in gates:
                gate.add(chunk[gate.table.name], papers)
            if number % (BATCH_PAPERS // CHUNK_PAPERS) == 0:
                for gate in gates:
                    gate.check()
                logger.info("%s papers so far.", f"{reader.counts.papers:,}")
        for gate in gates:
            gate.check()
    return files


def _store_results(release: Release, key: str, gates: list[Gate]) -> None:
    for gate in gates:
        release.store.write(release.validation_path(key, gate.table.name), msgspec.json.encode(gate.results))


def _store_rejects(job: StageJob, release: Release, counts: Counts, rejects: Path) -> None:
    path = release.rejects_path(job.shard.key)
    if not counts.rejects:
        release.store.delete([path])
        return
    release.store.upload(rejects, path)
    if counts.rejects == counts.records:  # such as the error page that a failed download leaves
        first = msgspec.json.decode(rejects.read_bytes().partition(b"\n")[0])
        raise PaperlodeError(
            f"None of its records is a paper (line {first['line']}: {first['reason']}): mend or remove it."
        )
    if counts.rejects > job.recipe.max_rejects and counts.rejects > job.recipe.max_reject_share * counts.records:
        raise PaperlodeError(
            f"{counts.rejects:,} of its {counts.records:,} records were rejected: see {release.store.url(path)}, "
            "and mend the file or raise --max-reject-share."
        )
