"""From the places where a paper points to repositories, one link for each repository and accession."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from paperlode.sharing.candidates import named_subjects
from paperlode.sharing.cues import case_features
from paperlode.sharing.evidence import Evidence, gather_citing_evidence, gather_evidence
from paperlode.sharing.model import SharingModel
from paperlode.sharing.passages import Hit
from paperlode.sharing.reading import Reading
from paperlode.sharing.repositories import Repository

CREATED = 0.5
PLACES_READ = 25  # of one link: a paper that is about a repository names it hundreds of times
_REUSE = frozenset(("OBTAIN", "USE"))


class Place(NamedTuple):
    created: float  # the probability that it reports the paper's own deposit
    hit: Hit
    evidence: Evidence


class Link(NamedTuple):
    places: list[Place]  # the one that best supports the role first
    created: float
    role: str
    subject: str

    @property
    def hit(self) -> Hit:
        return self.places[0].hit

    @property
    def url(self) -> str | None:
        return self.hit.repository.resolve(self.hit.accession) if self.hit.accession else None


def find_links(reading: Reading, model: SharingModel) -> list[Link]:
    """In the order of their first appearance."""
    cases: dict[tuple[Repository, str | None], list[Place]] = {}
    for place in _places(reading, model):
        cases.setdefault((place.hit.repository, place.hit.accession), []).append(place)
    links = [_link(reading, model, places) for places in cases.values()]
    numbered = {(link.hit.repository, link.role == "created") for link in links if link.hit.accession}
    return [link for link in links if link.hit.accession or _adds_to(link, numbered)]


def _places(reading: Reading, model: SharingModel) -> Iterator[Place]:
    found = gather_evidence(reading)
    for evidence in (*found, *gather_citing_evidence(reading, found)):
        created = model.role.probabilities(evidence.features)["created"]
        yield from (Place(created, hit, evidence) for hit in evidence.hits)


def _adds_to(name: Link, numbered: set[tuple[Repository, bool]]) -> bool:
    """A bare name is a link when the repository has no accession, or when only the name reports a deposit."""
    repository = name.hit.repository
    if (repository, True) in numbered:
        return False
    return name.role == "created" or (repository, False) not in numbered


def _link(reading: Reading, model: SharingModel, places: list[Place]) -> Link:
    created = max(place.created for place in places)
    if model.case:
        created = model.case.created(case_features(reading.text, [each.hit for each in islice(places, PLACES_READ)]))
    if created >= CREATED:
        places.sort(key=lambda place: -place.created)
        own = [place for place in places if place.created >= CREATED] or places[:1]
        subjects = {subject_of(place) for place in own}
        return Link(places, created, "created", next(each for each in ("data", "code", "other") if each in subjects))
    places.sort(key=lambda place: (not _REUSE & place.evidence.features, place.evidence.passage.kind == "reference"))
    is_reused = bool(places[0].hit.accession or _REUSE & places[0].evidence.features)
    return Link(places, created, "reused" if is_reused else "mentioned", subject_of(places[0]))


def subject_of(place: Place) -> str:
    """A general repository also holds code, preregistrations and stimuli."""
    repository, clause = place.hit.repository, place.evidence.clause
    if repository.scope != "general":
        return "data"
    subjects = named_subjects(clause)
    if "data" in subjects:
        return "data"
    if subjects or "<code_host>" in clause.words:
        return "code"
    zone = place.evidence.passage.zone
    only_points = place.hit.form == "url" and not zone and not {"AVAILABLE", "DEPOSIT"}.intersection(clause.concepts)
    if "MATERIAL" in clause.concepts or only_points:
        return "other"
    return "code" if zone and zone.subjects == ("code",) else "data"
