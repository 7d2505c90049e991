"""`paperlode demo`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from paperlode.cli.launching import launch
from paperlode.settings import RunSettings

commands = typer.Typer()
_DEMO = Path(__file__).parents[1] / "data" / "demo"
_FINDINGS = {
    "Datasets": "select entity_name, count(distinct paper_id) from dataset_mentions group by all",
    "Software": "select entity_name, count(distinct paper_id) from software_mentions group by all",
    "Deposits": "select repository, count(distinct paper_id) from data_links where role = 'created' group by all",
    "Sharing": "select coalesce(availability, 'no statement'), count(*) from data_sharing group by all",
    "Cited": "select journal, count(distinct paper_id) from bibliography where journal is not null group by all",
}


@commands.command()
def demo(
    out: Annotated[str, typer.Option(metavar="DEST", help="The lake to write.")] = "demo-lake",
    report: Annotated[str, typer.Option(metavar="FILE", help="The report to write.")] = "demo-report.html",
) -> None:
    """Run the pipeline on a bundled shard of invented papers, print what it found, and write a report."""
    settings = RunSettings(
        sources=[str(_DEMO / "s2orc.jsonl")],
        metadata=[str(_DEMO / "papers.jsonl")],
        out=out,
        release="demo",
        prune=True,
    )
    launch("extract", "extract", settings)

    from paperlode.answers.questions import query
    from paperlode.lake.reading import Lake
    from paperlode.report import write_report

    for title, sql in _FINDINGS.items():
        commonest = query(out, f"{sql} order by 2 desc, 1 limit 4", release="demo").iter_rows()
        print(f"{title:<10}{', '.join(f'{name} ({papers})' for name, papers in commonest)}")
    write_report(Lake(out, "demo"), report)
    print(f"The tables are in {out}, and the report is {report}.", file=sys.stderr)
