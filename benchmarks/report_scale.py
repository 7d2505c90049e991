"""Time `paperlode report` on a generated lake. It needs about 8 GB of disk for 10 million papers.

python benchmarks/report_scale.py FOLDER [--papers 10000000]

The lake is made in FOLDER, unless it is there already. A paper has on average 10 mentions of 5 entities, 40 references
and half a data link. Half of a paper's entities come from a long tail, so that there are millions of names.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import duckdb

from paperlode.extractors import TABLES
from paperlode.lake.manifests import Counts, ReleaseRecord, TableCounts
from paperlode.lake.release import Release
from paperlode.lake.store import Store
from paperlode.schemas.table import SECTION_CLASSES

SHARD_PAPERS = 50_000
MACROS = (
    "pick(seed, salt, n) AS (hash(seed * 64 + salt) % n)::BIGINT",
    "zipf(seed, salt, n) AS floor(pow(n, pick(seed, salt, 1000003) / 1000003))::BIGINT",
)


def mentions(noun: str, per_paper: int, salt: int) -> tuple[str, dict[str, str]]:
    """Pairs of mentions share an entity. Squaring gives a shard's first papers many mentions, and its last few."""
    rows = f"""(
        SELECT i, first + floor(pow(i // 2 * 2 / (size * {per_paper}) - first / size, 2) * size)::BIGINT AS paper,
            zipf(i // 2, {salt}, 2000000) AS entity, '{noun} ' || entity AS name
        FROM (SELECT *, unnest(range(first * {per_paper}, (first + size) * {per_paper})) AS i FROM shard))"""
    return rows, {
        "mention_id": "i",
        "char_start": "i % 1000000",
        "mention": "name",
        "sentence": "'All the analyses of this study were carried out with ' || name || ', in its default settings.'",
        "section_class": f"{list(SECTION_CLASSES)}[pick(i, 1, 7) + 1]",
        "entity_id": f"'{noun.lower()}-' || entity",
        "entity_name": "name",
        "in_catalog": "entity < 1500",
        "role": "coalesce(['created', 'shared', 'mentioned', 'mentioned', 'mentioned'][pick(i, 2, 30) + 1], 'used')",
        "ref_id": "if(pick(i, 3, 5) = 0, 'b' || pick(i, 4, 40), NULL)",
        "score": "0.5 + pick(i, 5, 50) / 100",
    }


def each_paper(times: int = 1) -> str:
    return f"""(
        SELECT i, i // {times} AS paper
        FROM (SELECT unnest(range(first * {times}, (first + size) * {times})) AS i FROM shard))"""


GENERATED = {
    "papers": (
        each_paper(),
        {
            "doi": "'10.5555/' || i",
            "title": "'A generated paper, number ' || i",
            "year": "if(pick(i, 6, 50) = 0, NULL, 2026 - zipf(i, 7, 70))",
            "venue": "'Journal ' || zipf(i, 8, 100000)",
            "fields": "['Field ' || zipf(i, 9, 23), 'Field ' || zipf(i, 10, 23)]",
        },
    ),
    "dataset_mentions": mentions("Dataset", 4, 11),
    "software_mentions": mentions("Program", 6, 12),
    "bibliography": (
        f"(SELECT *, zipf(i, 13, 50000000) AS work FROM {each_paper(40)})",
        {
            "ref_id": "'b' || i % 40",
            "title": "'On the analysis of generated data with method ' || work || ': a review'",
            "journal": "'Journal ' || work % 5000",
            "volume": "work % 90",
            "year": "2025 - work % 40",
            "doi": "if(work % 3 = 0, '10.5555/work.' || work, NULL)",
        },
    ),
    "data_links": (
        f"(FROM {each_paper()} WHERE pick(i, 14, 2) = 0)",
        {
            "repository": "'repository' || zipf(i, 15, 100)",
            "accession": "i",
            "role": "['created', 'reused', 'mentioned'][pick(i, 16, 3) + 1]",
            "subject": "'data'",
        },
    ),
    "data_sharing": (
        each_paper(),
        {
            "has_statement": "pick(i, 17, 100) < 30",
            "availability": "if(pick(i, 17, 100) BETWEEN 20 AND 29, 'on_request', NULL)",
            "shares_data": "pick(i, 17, 100) < 12",
            "reuses_data": "pick(i, 18, 100) < 15",
            "shares_code": "pick(i, 19, 100) < 6",
        },
    ),
}


def generate(release: Release, papers: int) -> None:
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    for macro in MACROS:
        connection.execute(f"CREATE MACRO {macro}")
    tables = {name: TableCounts() for name in GENERATED}
    for first in range(0, papers, SHARD_PAPERS):
        connection.execute(f"CREATE OR REPLACE VIEW shard AS SELECT {first} AS first, {SHARD_PAPERS} AS size")
        for name, (rows, values) in GENERATED.items():
            values = {"paper_id": "200000000 + paper", **values}
            types = connection.from_arrow(TABLES[name].arrow.empty_table()).types
            columns = zip(TABLES[name].names, types, strict=True)
            select = ", ".join(f"({values.get(column, 'NULL')})::{kind} AS {column}" for column, kind in columns)
            path = Path(release.store.full_path(release.table_path(name, f"part-{first:09}")))
            path.parent.mkdir(parents=True, exist_ok=True)
            copy = f"COPY (SELECT {select} FROM {rows}) TO ? (COMPRESSION zstd, ROW_GROUP_SIZE 65536)"
            tables[name].rows += connection.execute(copy, [str(path)]).fetchall()[0][0]
    total = tables["papers"].rows
    release.write_record(ReleaseRecord(name=release.name, state="complete", counts=Counts(total, total), tables=tables))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--papers", type=int, default=10_000_000)
    arguments = parser.parse_args()
    release, page = Release(Store(str(arguments.folder)), "generated"), arguments.folder / "report.html"
    if release.record() is None:
        generate(release, arguments.papers)
    print(*(f"{name}: {counts.rows:,} rows" for name, counts in release.existing_record().tables.items()), sep="\n")

    started = time.monotonic()
    command = subprocess.Popen([Path(sys.executable).with_name("paperlode"), "report", arguments.folder, "--out", page])
    _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit("The report failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{time.monotonic() - started:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} CPU s, ", end="")
    print(f"{peak_bytes / 1e9:.2f} GB at most, a page of {page.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
