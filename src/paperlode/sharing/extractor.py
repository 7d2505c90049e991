"""The sharing extractor: a paper in, the rows of its three tables out."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from paperlode.extractors import Extract, Row
from paperlode.resources import Resources
from paperlode.sharing.cues import find_cues
from paperlode.sharing.finder import Finder
from paperlode.sharing.links import Link, find_links
from paperlode.sharing.model import SharingModel, load_model
from paperlode.sharing.reading import Reading
from paperlode.sharing.repositories import read_repositories
from paperlode.sharing.statements import Statement, find_statements
from paperlode.sharing.summary import summarise
from paperlode.text.document import Document


def load(resources: Resources) -> Extract:
    finder = load_finder(resources.catalog_files("repositories"))
    return functools.partial(extract, finder=finder, model=load_model(resources.model_folder("sharing")))


@functools.cache
def load_finder(catalogs: tuple[Path, ...] = ()) -> Finder:
    return Finder(read_repositories(catalogs))


def extract(document: Document, finder: Finder, model: SharingModel) -> dict[str, list[Row]]:
    reading = Reading(document, finder)
    links = find_links(reading, model)
    statements = find_statements(reading, model, links)
    return {
        "sharing_statements": [_statement_row(document.text, statement) for statement in statements],
        "data_links": list(_link_rows(reading, links)),
        "data_sharing": [summarise(links, statements)],
    }


def _statement_row(text: str, statement: Statement) -> Row:
    start, end = statement.passage.start, statement.passage.end
    return {
        "char_start": start,
        "char_end": end,
        "sentence": text[start:end],
        "subject": statement.subject,
        "availability": statement.availability,
        "urls": list(dict.fromkeys(address.url for address in statement.addresses)),
        "score": statement.score,
    }


def _link_rows(reading: Reading, links: Sequence[Link]) -> Iterator[Row]:
    cues = {repository: find_cues(reading.text, hits) for repository, hits in reading.cases.items()}
    for link in links:
        hit, passage = link.hit, link.places[0].evidence.passage
        yield {
            "repository": hit.repository.key,
            "accession": hit.accession,
            "url": link.url,
            "role": link.role,
            "char_start": hit.start,
            "char_end": hit.end,
            "sentence": reading.document.text[passage.start : passage.end].strip(),
            "score": link.created if link.role == "created" else 1 - link.created,
            "subject": link.subject,
            "scope": hit.repository.scope,
            "access": hit.repository.access,
            **cues[hit.repository],
        }
