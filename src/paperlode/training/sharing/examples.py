"""From labelled rows to examples for the three classifiers. A label is often known only for a group of sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from paperlode.paper import Paper
from paperlode.schemas.sharing import AVAILABILITIES, LINK_ROLES
from paperlode.sharing.candidates import gate_features, is_candidate
from paperlode.sharing.evidence import Evidence, gather_evidence
from paperlode.sharing.extractor import load_finder
from paperlode.sharing.passages import Hit, Passage
from paperlode.sharing.reading import Reading
from paperlode.sharing.statements import IN_REPOSITORY, NOTHING, subject_parts
from paperlode.sharing.wording import describe
from paperlode.text.document import Document
from paperlode.training.sharing.labelled import Labelled, as_paper

_OWN = (*IN_REPOSITORY, "created", "future")
_NOT_OWN = ("third_party", "reused", "mentioned")


class Bag(NamedTuple):
    """Examples of which at least one has the label."""

    classifier: str
    examples: list[set[str]]
    label: str
    doc: str
    weight: float = 1.0


def read(paper: Paper) -> Reading:
    return Reading(Document(paper), load_finder())


def bags_of(rows: Iterable[Labelled]) -> Iterator[Bag]:
    """For a user's rows of any kind."""
    for row in rows:
        reading = read(as_paper(row))
        if row.get("disputed"):
            continue
        if "text" in row and row["label"] in (*AVAILABILITIES, *LINK_ROLES, NOTHING):
            # The gate meets only sentences that have no availability heading.
            bare = read(as_paper({"doc": row["doc"], "paragraphs": [row]}))
            for each, wanted in ((reading, ("role", "availability")), (bare, ("gate",))):
                bags = sentence_bags(each, each.passages, row["label"], row["doc"])
                yield from (bag for bag in bags if bag.classifier in wanted)
        else:
            evidence = [each for each in gather_evidence(reading) if any(is_case_of(row, hit) for hit in each.hits)]
            yield from role_bags(evidence, row["label"] in ("created", "own_open", "restricted"), row["doc"])


def is_case_of(row: Labelled, hit: Hit) -> bool:
    if row.get("accession"):
        return same_accession(row["accession"], hit.accession)
    return row.get("repository") in (None, hit.repository.key) or "contexts" not in row


def same_accession(listed: str, found: str | None) -> bool:
    """Letter case aside, and the version that some lists add."""
    listed, found = listed.lower(), (found or " ").lower()
    return listed == found or listed.startswith(f"{found}.") or found.startswith(f"{listed}.")


def role_bags(evidence: Sequence[Evidence], created: bool, doc: str) -> Iterator[Bag]:
    if created and evidence:
        yield Bag("role", [each.features for each in evidence], "created", doc)
    elif not created:
        yield from (Bag("role", [each.features], "other", doc) for each in evidence)


def sentence_bags(reading: Reading, passages: Sequence[Passage], label: str, doc: str) -> Iterator[Bag]:
    """All that a label on a statement implies: an own deposit is also a `created` link and a statement."""
    if label in (*_OWN, *_NOT_OWN):
        evidence = [each for each in gather_evidence(reading) if each.passage in passages]
        yield from role_bags(evidence, label in _OWN, doc)
    candidates = [passage for passage in passages if is_candidate(reading, passage)]
    if candidates and label in (*AVAILABILITIES, NOTHING):
        yield Bag("availability", statement_examples(reading, candidates), label, doc)
    if candidates and label not in ("created", "third_party"):
        verdict = "statement" if label in AVAILABILITIES else "other"
        yield Bag("gate", [gate_features(reading, each) for each in candidates], verdict, doc)


def statement_examples(reading: Reading, passages: Sequence[Passage]) -> list[set[str]]:
    parts = [list(subject_parts(reading, passage).values()) or [reading.wording(passage)] for passage in passages]
    return [describe(wordings[-1]) for wordings in parts]  # the data's part, if the sentence has one


def balanced(bags: Iterable[Bag], weight: float = 1.0) -> list[Bag]:
    """Without repeats, and so weighted that a paper with a long table does not outvote the others."""
    distinct = {(bag.classifier, bag.label, *map(frozenset, bag.examples)): bag for bag in bags}.values()
    counts = Counter((bag.classifier, bag.doc, bag.label) for bag in distinct)
    return [bag._replace(weight=weight / counts[bag.classifier, bag.doc, bag.label] ** 0.5) for bag in distinct]
