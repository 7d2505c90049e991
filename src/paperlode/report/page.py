"""Putting the page together."""

import base64
import hashlib
import os
from pathlib import Path
from urllib.parse import quote

import jinja2

from paperlode.answers.database import Database, open_database
from paperlode.answers.output import output_file
from paperlode.lake.reading import Lake
from paperlode.report import wording
from paperlode.report.headlines import headlines
from paperlode.report.listing import LISTED
from paperlode.report.pairs import together_section
from paperlode.report.provenance import provenance
from paperlode.report.sharing import sharing_section
from paperlode.report.usage import kind_section

_DATA = Path(__file__).parent / "data"
_CORPUS = """
    SELECT coalesce(sum(papers), 0)::BIGINT AS papers, min(label) AS first_year, max(label) AS last_year,
        coalesce(sum(papers) FILTER (label IS NULL), 0)::BIGINT AS undated
    FROM internal.group_counts WHERE dimension = 'year'"""


def write_report(lake: Lake, out: str | os.PathLike[str]) -> None:
    with open_database(lake) as database:
        write_page(database, os.fspath(out))


def write_page(database: Database, out: str) -> None:
    with output_file(out) as file:
        file.write(render(database).encode())


def render(database: Database) -> str:
    database.compute_metrics(leading=LISTED)
    [corpus] = database.rows(_CORPUS)
    sections = [sharing_section(database), *(kind_section(database, kind) for kind in ("software", "dataset"))]
    script = (_DATA / "search.js").read_text("utf-8")
    return _template().render(
        corpus=corpus,
        cohort=database.cohort,
        cohort_summary=database.cohort_summary(),
        headlines=headlines(database),
        sections=[*sections, together_section(database)] if corpus["papers"] else [],
        record=database.lake.record,
        provenance=provenance(database.lake.record),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_DATA),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number=wording.number,
        percent=wording.percent,
        counted=wording.counted,
        doi_url=lambda doi: f"https://doi.org/{quote(doi)}",
    )
    return environment.get_template("page.html")
