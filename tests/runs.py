"""Invented shards, and runs of the real flow code without Prefect's engine or Dask."""

import gzip
import json
from pathlib import Path

import polars as pl

from paperlode.flows.extract import run_release
from paperlode.lake.release import Release
from paperlode.lake.store import Store
from paperlode.pipeline.request import Request
from paperlode.settings import RunSettings

from records import Work, s2orc_record


def record(number, ending=""):
    """An invented `s2orc` record that gives a row in every table."""
    body = "We trained on the ImageNet dataset {[1]|b0}. Statistical analyses were performed using SPSS version 22."
    return s2orc_record(
        number,
        f"Invented paper {number}",
        {"Methods": body + ending},
        f"Data AvailabilityThe sequencing data have been deposited in GEO under accession number GSE{10000 + number}.",
        [Work("An invented study of things", "A B Writer", "Journal of Invention", "12", 2019)],
        doi=f"10.5555/P{number}",
    )


def metadata_row(number, year, **more):
    return {"corpusid": number, "year": year, "venue": "Invented Letters", "s2fieldsofstudy": None, **more}


def shard_bytes(lines):
    """Each line is a paper's number, a record, or text to write as it is."""
    records = (record(line) if isinstance(line, int) else line for line in lines)
    return gzip.compress(
        "".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in records).encode()
    )


def write_shard(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(shard_bytes(lines))
    return path


class InProcess:
    """Stands where the Dask cluster does, and records the tasks that it is given."""

    def __init__(self):
        self.jobs = []

    def map(self, task, jobs):
        for label, job in jobs.items():
            self.jobs.append((task.name, job))
            try:
                outcome = task.fn(job, label, None)
            except Exception as error:
                outcome = error
            yield label, outcome

    def extracted(self):
        return {job.shard.name: job.parts for name, job in self.jobs if name == "extract-shard"}


def run(sources, out, **options):
    sources = sources if isinstance(sources, list) else [sources]
    options = {name: [*map(str, value)] if isinstance(value, list) else value for name, value in options.items()}
    settings, cluster = RunSettings(sources=[*map(str, sources)], out=str(out), **options), InProcess()
    run_release(Request(settings), settings.release, cluster)
    return cluster


def release_record(out, release="default"):
    return Release(Store(str(out)), release).record()


def table(out, name, release="default"):
    """What a glob sees, sorted."""
    store = Store(str(out))
    frames = [pl.DataFrame(store.read_parquet(path)) for path in Release(store, release).table_paths(name)]
    frame = pl.concat(frames) if frames else pl.DataFrame({"paper_id": []})
    return frame.sort("paper_id", maintain_order=True)


def all_rows(out, release="default"):
    return {name: table(out, name, release).to_dicts() for name in release_record(out, release).tables}


def ids(out, name="papers", release="default"):
    return sorted(map(int, table(out, name, release)["paper_id"]))


def write_times(out):
    return {path: path.stat().st_mtime_ns for path in Path(out).rglob("*") if path.is_file()}


def rejects(out):
    return [
        json.loads(line) for path in sorted(Path(out).glob("_rejects/*/*")) for line in path.read_text().splitlines()
    ]
