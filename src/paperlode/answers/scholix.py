"""Data links as Scholix 3 link packages, one a line."""

import functools
import logging
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import msgspec

from paperlode.answers.database import Database, Row
from paperlode.answers.formats import BATCH_ROWS
from paperlode.sharing.repositories import is_doi, read_repositories

logger = logging.getLogger(__name__)

_RELATIONS = {"created": "IsSupplementedBy", "reused": "References", "mentioned": "IsRelatedTo"}
_PAPER_SCHEMES = {
    "doi": ("doi", "https://doi.org/"),
    "pmcid": ("pmc", "https://pmc.ncbi.nlm.nih.gov/articles/"),
    "pmid": ("pmid", "https://pubmed.ncbi.nlm.nih.gov/"),
    "arxiv": ("arxiv", "https://arxiv.org/abs/"),
}
_LINKS = """
    SELECT paper_id, doi, pmcid, pmid, arxiv, title, year, repository, accession, url, role, subject
    FROM data_links JOIN papers USING (paper_id) ORDER BY paper_id, repository, accession"""


def scholix_lines(database: Database) -> Iterator[str]:
    date, unnamed = database.lake.record.finished_at[:10], 0
    for batch in database.connection.sql(_LINKS).to_arrow_reader(BATCH_ROWS):
        for link in batch.to_pylist():
            if link["accession"] is None:
                unnamed += 1
            else:
                yield msgspec.json.encode(_package(link, date)).decode() + "\n"
    if unnamed:
        logger.warning("Links left out for having no accession, which Scholix needs: %d.", unnamed)


@functools.cache
def _repository_names() -> dict[str, str]:
    return {each.key: (*each.names, *each.acronyms, each.key)[0] for each in read_repositories()}


def _package(link: Row, date: str) -> dict[str, Any]:
    scheme = "doi" if is_doi(link["accession"]) else link["repository"]
    return {
        "LinkPublicationDate": date,
        "LinkProvider": [{"Name": "paperlode"}],
        "RelationshipType": {"Name": _RELATIONS[link["role"]]},
        "Source": _present(
            Identifier=_paper_identifier(link),
            Type={"Name": "literature"},
            Title=link["title"],
            PublicationDate=link["year"] and str(link["year"]),
        ),
        "Target": _present(
            Identifier=_present(ID=link["accession"], IDScheme=scheme, IDURL=link["url"]),
            Type={"Name": "dataset" if link["subject"] == "data" else "unknown"},
            Publisher=link["repository"] != "other"
            and [{"Name": _repository_names().get(link["repository"], link["repository"])}],
        ),
    }


def _paper_identifier(link: Row) -> dict[str, str]:
    for column, (scheme, resolver) in _PAPER_SCHEMES.items():
        if link[column]:
            return {"ID": link[column], "IDScheme": scheme, "IDURL": resolver + quote(link[column])}
    return {"ID": link["paper_id"], "IDScheme": "corpusid" if link["paper_id"].isdigit() else "local"}


def _present(**fields: Any) -> dict[str, Any]:
    """The schema allows a field to be absent, but not null."""
    return {name: value for name, value in fields.items() if value}
