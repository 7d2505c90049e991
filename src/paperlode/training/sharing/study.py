"""Piwowar and Chapman's study: their three tables, and the deposits that a repository has not linked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from paperlode.extractors import Extract, Row
from paperlode.paper import Paper
from paperlode.readers import paper_from_text
from paperlode.resources import Resources
from paperlode.schemas.sharing import CUES
from paperlode.sharing import extractor
from paperlode.sharing.links import CREATED
from paperlode.sharing.model import load_model
from paperlode.spreadsheets import read_table
from paperlode.text.document import Document
from paperlode.training.scoring import Scores
from paperlode.training.sharing.examples import read, same_accession
from paperlode.training.sharing.finetuning import score
from paperlode.training.sharing.labelled import Labelled, as_paper, read_set
from paperlode.training.sharing.paper_models import ARCHITECTURES, FEATURE_SETS, Case, as_cases, fit_case_model

ALL = "all"  # every repository, where the paper has five
DATABASES = ("genbank", "pdb", "geo", "arrayexpress", "smd")
GROUPS = ("overall", *DATABASES)  # the paper's columns; "overall" is its five databases together
PUBLISHED_NAMED = {"genbank": 0.86, "pdb": 0.95, "geo": 0.81, "arrayexpress": 0.47, "smd": 0.89}
PUBLISHED = {  # precision, then recall, for each of GROUPS
    "cue_accession_word": ((0.31, 0.40, 0.10, 0.84, 0.91, 0), (0.88, 0.91, 0.97, 0.84, 0.83, 0)),
    "cue_accession_pattern": ((0.47, 0.42, 0.38, 0.85, 0.91, 1), (0.74, 0.85, 0.45, 0.64, 0.83, 0.14)),
    "cue_url": ((0.34, 0.35, 0.10, 0.59, 0.50, 0.46), (0.40, 0.30, 0.23, 0.64, 0.83, 1)),
    "cue_lexical": ((0.49, 0.50, 0.26, 0.82, 0.61, 0.50), (0.86, 0.80, 0.81, 0.98, 0.92, 0.86)),
    "cue_precise": ((0.56, 0.58, 0.31, 0.83, 0.85, 0.63), (0.75, 0.68, 0.81, 0.89, 0.92, 0.71)),
    "tree, cues": ((0.78, 0.74, 0.68, 0.96, 1, 1), (0.55, 0.59, 0.42, 0.51, 0.83, 0.14)),
    "tree, words": ((0.88, 0.85, 0.94, 0.95, 0.88, 1), (0.52, 0.54, 0.55, 0.44, 0.58, 0.14)),
    "tree, both": ((0.80, 0.76, 0.73, 0.94, 1, 0), (0.61, 0.62, 0.61, 0.69, 0.92, 0)),
}


def run_study(data: Path, split: str = "test") -> dict[str, list[Row]]:
    """The three tables, on the eLife articles under `data`. Classifiers learn from `train`."""
    training, cases = (as_cases(read_set(data, "elife_repositories", [name])) for name in ("train", split))
    articles = read_set(data, "elife_articles", [split])
    return {
        "Table 1: articles with a deposit that name the database": named_in_text(articles),
        "Table 2: cues": cue_table(cases),
        "Table 3: classifiers": classifier_table(training, cases),
    }


def named_in_text(articles: Sequence[Labelled]) -> list[Row]:
    named: dict[str, list[bool]] = {database: [] for database in DATABASES}
    for article in articles:
        if listed := named.keys() & {each["repository"] for each in article["datasets"] if each["label"] == "created"}:
            hits = [hit for found in read(as_paper(article)).cases.values() for hit in found if not hit.accession]
            for database in listed:
                named[database].append(any(hit.repository.key == database for hit in hits))
    return [
        {
            "repository": database,
            "articles": len(found),
            "named": sum(found) / len(found) if found else None,
            "published_named": PUBLISHED_NAMED[database],
        }
        for database, found in named.items()
    ]


def cue_table(cases: Sequence[Case]) -> list[Row]:
    return [row for cue in CUES for row in _rows(cue, cases, [cue in case.features for case in cases])]


def classifier_table(training: Sequence[Case], cases: Sequence[Case]) -> list[Row]:
    rows: list[Row] = []
    for arch, features in ((arch, features) for arch in ARCHITECTURES for features in FEATURE_SETS):
        model = fit_case_model(training, arch, features)
        rows += _rows(f"{arch}, {features}", cases, [model.created(case.features) >= CREATED for case in cases])
    shipped = [score(load_model(), [case.row])["role"]["created"].predicted > 0 for case in cases]
    return [*rows, *_rows("shipped model", cases, shipped)]


def _rows(method: str, cases: Sequence[Case], verdicts: Sequence[bool]) -> Iterator[Row]:
    """A row for each group that has cases."""
    for group in (ALL, *GROUPS):
        members = DATABASES if group == "overall" else (group,)
        chosen = [
            pair for pair in zip(cases, verdicts, strict=True) if group == ALL or pair[0].row["repository"] in members
        ]
        scores = Scores()
        for case, verdict in chosen:
            scores.add_class(case.row["doc"], "created" if case.created else None, "created" if verdict else None)
        if chosen:
            yield {
                "method": method,
                "repository": group,
                "cases": len(chosen),
                **_figures(scores),
                **_published(method, group),
            }


def _figures(scores: Scores) -> Row:
    counts, (low, high) = scores["created"], scores.interval(["created"] if scores.labels else [])
    figures = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1, "f1_low": low, "f1_high": high}
    return {"created": counts.gold, **figures}


def _published(method: str, group: str) -> Row:
    known = method in PUBLISHED and group in GROUPS
    precision, recall = (figures[GROUPS.index(group)] for figures in PUBLISHED[method]) if known else (None, None)
    return {"published_precision": precision, "published_recall": recall}


def unlinked_deposits(papers: Iterable[Paper], listing: Path, resources: Resources | None = None) -> Iterator[Row]:
    """The deposits that papers report and a repository's own list of (paper, accession) lacks.

    Only the repositories that the list is about count: those in its `repository` column, or else those whose
    accessions it holds.
    """
    columns = {
        "paper": ("paper_id", "doi", "pmid", "pubmed_id", "pmcid", "corpusid"),
        "accession": (),
        "repository": (),
    }
    resources = resources or Resources()
    extract, linked, repositories = extractor.load(resources), dict[str, list[str]](), set[str]()
    for _, row in read_table(listing, columns, ["paper", "accession"]):
        linked.setdefault(_paper_key(row["paper"]), []).append(row["accession"])
        repositories.add(row["repository"].lower())
    if "" in repositories:
        accessions = [accession for each in linked.values() for accession in each]
        repositories |= {link["repository"] for link in _links_of(accessions[:1000], extract)}
    for paper in papers:
        ids = (paper.id, paper.metadata.doi, paper.metadata.pmid, paper.metadata.pmcid)
        known = [accession for each in ids if each for accession in linked.get(_paper_key(each), [])]
        for link in extract(Document(paper))["data_links"]:
            is_linked = any(same_accession(each, link["accession"]) or not link["accession"] for each in known)
            if link["role"] == "created" and link["repository"] in repositories and not is_linked:
                fields = {name: link[name] for name in ("repository", "accession", "url", "sentence", "score")}
                yield {"paper_id": paper.id, "doi": paper.metadata.doi, **fields}


def _paper_key(identifier: str) -> str:
    return re.sub(r"^(?:https?://(?:dx\.)?doi\.org/|doi: ?|pmid:? ?)", "", identifier.lower())


def _links_of(accessions: Sequence[str], extract: Extract) -> list[Row]:
    text = "\n\n".join(f"Accession number {accession}." for accession in accessions)
    return extract(Document(paper_from_text(text)))["data_links"]
