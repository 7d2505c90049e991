"""Statements of availability: which sentences are such, what each is about, and what it says."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from paperlode.sharing.candidates import credits_others, gate_features, is_candidate, named_subjects
from paperlode.sharing.links import CREATED, Link, Place, subject_of
from paperlode.sharing.model import SharingModel
from paperlode.sharing.passages import Passage
from paperlode.sharing.reading import Reading
from paperlode.sharing.wording import CONCEPTS, Wording, describe, joined
from paperlode.text.urls import Address

NOTHING = "nothing"  # the class of a sentence that says nothing of availability
IN_REPOSITORY = ("open_repository", "controlled_repository")
_ON_TOPIC = frozenset(("DATA", "CODE", "AVAILABLE", "DEPOSIT", "REQUEST", "URL", "CODE_HOST", "RECORD", "CONTROLLED"))
_LISTED = re.compile(r"[,;(]|\b(?:and|or)\b")
_FOOTNOTE_MARK = re.compile(
    r"[a-z)][.,]? ?(\d{1,2}) ?[.,]?$|(?:available|online|release[d]?|code|data)[.,]? ?(\d{1,2})\b"
)


class Statement(NamedTuple):
    passage: Passage
    subject: str
    availability: str
    score: float
    addresses: list[Address]
    wording: Wording  # the part of the sentence that is about the subject
    implied: bool = False  # the subject is the heading's, and the sentence names another


def find_statements(reading: Reading, model: SharingModel, links: Sequence[Link]) -> list[Statement]:
    deposits: dict[Passage, list[Place]] = {}
    for place in (place for link in links if link.role == "created" for place in link.places):
        if place.created >= CREATED and subject_of(place) != "other":
            deposits.setdefault(place.evidence.passage, []).append(place)
    statements = [
        statement
        for passage in reading.passages
        if _is_statement(reading, model, passage, passage in deposits)
        for statement in _classify(reading, model, passage, deposits.get(passage, []))
    ]
    return sorted([*statements, *_implied(statements)], key=lambda each: (each.passage.start, each.subject != "data"))


def _is_statement(reading: Reading, model: SharingModel, passage: Passage, has_deposit: bool) -> bool:
    if has_deposit and passage.kind not in ("table", "reference"):
        return True
    if not is_candidate(reading, passage):
        return False
    if passage.zone:  # its end is not always marked, so later sentences must keep to the topic
        return passage.start <= passage.zone.start + 3 or not _ON_TOPIC.isdisjoint(reading.wording(passage).concepts)
    if credits_others(reading.wording(passage)):
        return False
    return model.gate.predict(gate_features(reading, passage))[0] == "statement"


def _classify(reading: Reading, model: SharingModel, passage: Passage, deposits: list[Place]) -> Iterator[Statement]:
    for subject, wording in subject_parts(reading, passage, deposits).items():
        odds = model.availability.probabilities(describe(wording))
        addresses = _of_subject(_addresses(reading, passage, wording), wording, subject)
        if passage.zone and subject == "data" and not _names_a_place(wording):
            odds.pop("open_repository", None)
        if any(hit.repository.access == "open" for hit in passage.hits) and "REQUEST" not in wording.concepts:
            odds.pop("on_request", None)
        if not passage.zone:
            odds.pop("third_party", None)  # the gate lets through only what is said of the paper's own data and code
        availability = max(odds, key=odds.__getitem__)
        score = odds[availability] / sum(odds.values())
        if own := [place for place in deposits if subject_of(place) == subject and _stands(place, availability)]:
            best = max(own, key=lambda place: (place.hit.repository.access == "open", place.created))
            availability, score = f"{best.hit.repository.access}_repository", best.created
        if availability != NOTHING:
            yield Statement(passage, subject, availability, score, addresses, wording)


def _names_a_place(wording: Wording) -> bool:
    """Whether it names a repository or a host of code, or else a place where the authors put what is theirs."""
    concepts = set(wording.concepts)
    if concepts & {"REPOSITORY", "RECORD", "CODE_HOST"} or "github" in wording.words:
        return True
    return bool(concepts & {"URL", "STORE"} and concepts & {"OWN", "SUPPORT", "DEPOSIT", "CODE"})


def _stands(deposit: Place, availability: str) -> bool:
    """Whether a deposit holds good although its sentence was read as saying this."""
    if availability == "future":
        return bool(deposit.hit.accession) and not {"FUTURE", "NOT"}.intersection(_up_to(deposit).concepts)
    if availability in ("on_request", "not_available"):
        is_explained = deposit.hit.repository.access == "controlled" or "DEPOSIT" in deposit.evidence.features
        return is_explained and bool(deposit.hit.accession)
    return availability != "in_article" or bool(deposit.hit.accession)


def _up_to(place: Place) -> Wording:
    clause = place.evidence.clause
    return clause.part(0, bisect_left(clause.offsets, place.hit.start))


def subject_parts(reading: Reading, passage: Passage, deposits: Sequence[Place] = ()) -> dict[str, Wording]:
    """Each subject of the sentence, with its own clauses where data and code have different ones."""
    whole, clauses = reading.wording(passage), reading.clauses(passage)
    subjects = {*named_subjects(whole), *map(subject_of, deposits)} or _unnamed_subjects(passage, whole)
    parts = {}
    for subject in sorted(subjects):
        own = [clause for clause in clauses if subject in named_subjects(clause)] if len(subjects) > 1 else []
        parts[subject] = joined(own) if own else whole
    return parts


def _of_subject(addresses: list[Address], wording: Wording, subject: str) -> list[Address]:
    """In "data at A and code at B", each has the address that follows it."""
    nouns = [
        (at, CONCEPTS[word].lower())
        for word, at in zip(*wording, strict=True)
        if CONCEPTS.get(word) in ("DATA", "CODE")
    ]
    owners = [next((noun for at, noun in reversed(nouns) if at < address.start), subject) for address in addresses]
    if len(set(owners)) < 2:
        return addresses
    return [address for address, owner in zip(addresses, owners, strict=True) if owner == subject]


def _unnamed_subjects(passage: Passage, wording: Wording) -> set[str]:
    if "MATERIAL" in wording.concepts and "ARTICLE" not in wording.concepts:
        return set()
    if passage.zone and "<code_host>" not in wording.words:
        return set(passage.zone.subjects[:1])
    return {"code"} if passage.addresses and not passage.hits else {"data"} if passage.hits else set()


def _implied(statements: Sequence[Statement]) -> list[Statement]:
    """Where the whole answer to "Data availability" speaks of code, that is also the answer for the data."""
    if any(statement.subject == "data" for statement in statements):
        return []
    asked = [each for each in statements if each.passage.zone and each.passage.zone.subjects == ("data",)]
    return [statement._replace(subject="data", implied=True) for statement in asked]


def _addresses(reading: Reading, passage: Passage, wording: Wording) -> list[Address]:
    """Those in the subject's part of the sentence, or else in the footnote or the next sentence that it points to."""
    if passage.addresses:
        offsets = set(wording.offsets)
        addresses = [address for address in passage.addresses if address.start in offsets]
        return addresses if passage.zone else _first_run(reading.text, addresses, wording)
    following = reading.passage_at(passage.end + 1)
    is_next = following and following.before == (passage.start, passage.end)
    if is_next and following and following.addresses and following.addresses[0].start <= following.start + 3:
        return following.addresses[:1]
    mark = _FOOTNOTE_MARK.search(reading.text, passage.start, passage.end) or re.compile(
        r" ?(\d{1,2}) (?=[A-Z])|$"
    ).match(reading.text, passage.end)
    number = mark and mark.lastindex and mark[mark.lastindex]
    return [reading.footnotes[number]] if number and number in reading.footnotes else []


def _first_run(text: str, addresses: list[Address], wording: Wording) -> list[Address]:
    """Footnotes run into one another, so take the address after the verb, and those that are listed with it."""
    verbs = (at for word, at in zip(*wording, strict=True) if CONCEPTS.get(word) in ("AVAILABLE", "DEPOSIT", "CODE"))
    verb = next(verbs, 0)
    after = [address for address in addresses if address.start > verb] or addresses[-1:]
    listed = takewhile(lambda pair: _LISTED.search(text, pair[0].end, pair[1].start), pairwise(after))
    return after[:1] + [address for _, address in listed]
