"""Piwowar and Chapman (2008): telling a deposit from a reuse, and the deposits that a repository has not linked."""

import sys
from collections.abc import Iterator
from pathlib import Path

from paperlode.api import read
from paperlode.extractors import Row
from paperlode.training.experiments.study import Figure, Result, Study
from paperlode.training.experiments.tables import write_rows
from paperlode.training.sharing.study import run_study, unlinked_deposits

TITLE = "Data sharing (Piwowar and Chapman, 2008)"
_COLUMNS = {"overall": "The paper's five", "all": "All repositories"}
_DEPOSIT_COLUMNS = ("paper_id", "doi", "repository", "accession", "url", "sentence", "score")


def run(study: Study) -> Iterator[Figure]:
    """Nothing here is random or scaled down. The paper's tables go whole into files of their own."""
    if study.settings.listing and study.settings.papers:
        deposits = list(unlinked_deposits(read(*study.settings.papers), Path(study.settings.listing)))
        write_rows(study.out / "sharing-unlinked.csv", deposits, _DEPOSIT_COLUMNS)
        print(f"{len(deposits):,} deposits are not in the list: {study.out / 'sharing-unlinked.csv'}", file=sys.stderr)
    for number, (title, rows) in enumerate(run_study(study.data).items(), 1):
        if rows:
            write_rows(study.out / f"sharing-table-{number}.csv", rows, list(rows[0]))
        yield from (figure for row in rows for figure in _figures(title, row))


def _figures(title: str, row: Row) -> Iterator[Figure]:
    if row.get("named") is not None:
        system = f"{row['repository']} (n = {row['articles']})"
        yield Figure(title, system, "Share", Result(row["named"]), row["published_named"])
    elif "method" in row and row["repository"] in _COLUMNS:
        for measure in ("precision", "recall"):
            test = f"{_COLUMNS[row['repository']]}: {measure}"
            yield Figure(title, row["method"], test, Result(row[measure]), row[f"published_{measure}"])
