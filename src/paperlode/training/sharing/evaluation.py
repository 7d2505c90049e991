"""Scores on labelled articles, cases and statements, from the rows that the extractor gives."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from paperlode.errors import UsageError
from paperlode.extractors import Extract, Row
from paperlode.paper import Paper
from paperlode.schemas.sharing import AVAILABILITIES, LINK_ROLES
from paperlode.text.document import Document
from paperlode.training.scoring import Scores
from paperlode.training.sharing.examples import same_accession
from paperlode.training.sharing.labelled import SHARING_VERDICTS, Labelled, as_glued_paper, as_paper, read_labelled
from paperlode.training.span_files import read_json_lines

Tables = dict[str, list[Row]]
Verdict = tuple[str, Labelled, str | None, str | None]  # the measure, the row, its label and the predicted one


def articles_beside(file: Path) -> dict[str, Labelled]:
    """The whole articles of a file of cases: SOURCE_articles.SPLIT beside SOURCE_accessions.SPLIT."""
    path = file.with_name(file.name.replace("_accessions.", "_articles.").replace("_repositories.", "_articles."))
    return {row["doc"]: row for row in read_labelled(path)} if path != file and path.exists() else {}


def tally(found: Iterator[Verdict]) -> dict[str, Scores]:
    measures: dict[str, Scores] = {}
    for measure, row, gold, predicted in found:
        measures.setdefault(measure, Scores()).add_class(row["doc"], gold, predicted)
    return measures


def is_fair(row: Labelled) -> bool:
    """Not disputed, and not a deposit that the text never speaks of."""
    return not row.get("disputed") and (row["label"] != "created" or row.get("created_in_text", True))


def verdicts(rows: Sequence[Labelled], extract: Extract, articles: dict[str, Labelled]) -> Iterator[Verdict]:
    def run(paper: Paper) -> Tables:
        return extract(Document(paper))

    whole = {doc: run(as_paper(articles[doc])) for doc in articles.keys() & {row["doc"] for row in rows}}
    for row in filter(is_fair, rows):
        measure, gold = _question(row)
        tables = run(as_paper(row))
        yield measure, row, gold, _ANSWERS[measure](row, tables)
        if measure == "availability":
            yield "availability, glued", row, gold, _availability(row, run(as_glued_paper(row)))
        elif "tags" in row:
            yield "paper, open repositories only", row, gold, _shares_openly(tables)
        elif measure == "role" and row["doc"] in whole:
            yield "role, in the whole article", row, gold, _role(row, whole[row["doc"]])


def _question(row: Labelled) -> tuple[str, str | None]:
    label = row["label"]
    if "paragraphs" in row or "tags" in row or label in SHARING_VERDICTS:
        return "paper", "shares_data" if label in ("created", "own_open") else None
    if label in LINK_ROLES:
        return "role", "created" if label == "created" else None
    return "availability", label if label in AVAILABILITIES else None


def _shares(row: Labelled, tables: Tables) -> str | None:
    return "shares_data" if tables["data_sharing"][0]["shares_data"] else None


def _shares_openly(tables: Tables) -> str | None:
    paper = tables["data_sharing"][0]
    return "shares_data" if paper["shares_data"] and paper["availability"] == "open_repository" else None


def _availability(row: Labelled, tables: Tables) -> str | None:
    availability: str | None = tables["data_sharing"][0]["availability"]
    return availability


def _role(row: Labelled, tables: Tables) -> str | None:
    created = [link for link in tables["data_links"] if link["role"] == "created"]
    if row.get("accession"):
        found = any(same_accession(row["accession"], link["accession"]) for link in created)
    else:
        found = any(row.get("repository") in (None, link["repository"]) for link in created)
    return "created" if found else None


_ANSWERS: dict[str, Callable[[Labelled, Tables], str | None]] = {
    "paper": _shares,
    "role": _role,
    "availability": _availability,
}


def given_verdicts(rows: Sequence[Labelled], predictions: Path) -> Iterator[Verdict]:
    """Another system's file has a row for each labelled row, with a `label`, or a yes or no for "shares its data"."""
    given = [answer for _, answer in read_json_lines(predictions)]
    if len(given) != len(rows):
        raise UsageError(f"{predictions} has {len(given)} rows for {len(rows)} labelled ones. Give one for each.")
    positive = {"paper": "shares_data", "role": "created", "availability": "open_repository"}
    for row, answer in zip(rows, given, strict=True):
        measure, gold = _question(row)
        field = next((name for name in ("label", "shares_data", "open_data", "precise") if name in answer), None)
        if field is None:
            raise UsageError(f"Each row of {predictions} needs a `label`, or `shares_data` as true or false.")
        said = (
            _question({**row, "label": answer[field]})[1] if field == "label" else answer[field] and positive[measure]
        )
        if is_fair(row):
            yield measure, row, gold, said or None
