"""Timing commands, and the inputs and servers that they need."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil
from isal import igzip

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from servers import BIN, TRIAL_ENVIRONMENT, free_port, prefect_server, s3_server

os.environ.update(TRIAL_ENVIRONMENT, OMP_NUM_THREADS="1", POLARS_MAX_THREADS="1")

DATA = Path(os.environ.get("PAPERLODE_DATA", Path(__file__).parents[2] / "shared" / "data"))
UNSEEN = [DATA / "corpus" / "bench" / "s2orc" / name for name in ("part-009.gz", "part-010.gz")]  # no model saw them


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the command and every process that it started
    peak_mb: float  # of the largest of them
    read_mb: float


def paperlode(*arguments: object) -> Cost:
    return measure(BIN / "paperlode", *arguments)


def measure(*command: object) -> Cost:
    before, read, started = _child_cpu(), _bytes_read(), time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    peak, errors = 0, None
    while errors is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, *(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
        with suppress(subprocess.TimeoutExpired):
            errors = process.communicate(timeout=0.25)[1]
    if process.returncode:
        raise SystemExit(errors.decode())
    return Cost(time.perf_counter() - started, _child_cpu() - before, peak / 1e6, (_bytes_read() - read) / 1e6)


def _child_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _bytes_read() -> int:
    """Linux adds a child's reads to its parent's when it ends."""
    return psutil.Process().io_counters().read_chars


def unseen_records() -> list[dict]:
    return [msgspec.json.decode(line) for path in UNSEEN for line in igzip.open(path)]


def repeated(count: int) -> Iterator[dict]:
    """Real papers, again and again under new ids."""
    return (record | {"corpusid": number} for number, record in enumerate(islice(cycle(unseen_records()), count)))


def write_shard(path: Path, records: Iterable[dict]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with igzip.open(path, "wb", compresslevel=1) as file:
        for record in records:
            file.write(msgspec.json.encode(record) + b"\n")
    return path


@contextmanager
def running_prefect(folder: Path) -> Iterator[None]:
    with prefect_server(folder / "prefect") as url:
        os.environ["PREFECT_API_URL"] = url
        try:
            yield
        finally:
            del os.environ["PREFECT_API_URL"]


@contextmanager
def bucket(folder: Path) -> Iterator[str]:
    import s3fs

    with s3_server(folder / "s3", free_port()) as url:
        os.environ["AWS_ENDPOINT_URL"] = url
        s3fs.S3FileSystem(endpoint_url=url).mkdir("benchmark")
        yield "s3://benchmark"


def show(label: str, figure: str) -> None:
    print(f"  {label:<66}{figure}", flush=True)
