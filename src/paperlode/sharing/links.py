"""From the places where a paper points to repositories, one link for each repository and accession."""

from collections.abc import Iterator
from typing import NamedTuple

from paperlode.sharing.candidates import named_subjects
from paperlode.sharing.cues import case_features
from paperlode.sharing.evidence import Evidence, gather_citing_evidence, gather_evidence
from paperlode.sharing.model import SharingModel
from paperlode.sharing.passages import Hit
from paperlode.sharing.reading import Reading
from paperlode.sharing.repositories import Repository

Key = tuple[Repository, str | None]
CREATED = 0.5
SURE = 0.8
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
    cases: dict[Key, list[Place]] = {}
    for place in _places(reading, model):
        cases.setdefault((place.hit.repository, place.hit.accession), []).append(place)
    created = {key: _created(reading, model, places) for key, places in cases.items()}
    if not model.case:
        _extend_to_neighbours(created, cases)
    links = [_link(places, created[key]) for key, places in cases.items()]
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


def _created(reading: Reading, model: SharingModel, places: list[Place]) -> float:
    if model.case:
        return model.case.created(case_features(reading.text, [place.hit for place in places[:PLACES_READ]]))
    return max(place.created for place in places)


def _extend_to_neighbours(created: dict[Key, float], cases: dict[Key, list[Place]]) -> None:
    """An accession that differs from a deposited one only in its last character was deposited with it."""
    stems = {
        (repository, accession[:-1]): score
        for (repository, accession), score in created.items()
        if accession and score >= SURE
    }
    for (repository, accession), places in cases.items():
        score = stems.get((repository, accession[:-1])) if accession else None
        if score and not any({"OBTAIN", "PRIOR"} & place.evidence.features for place in places[:1]):
            created[repository, accession] = max(created[repository, accession], score * SURE)


def _link(places: list[Place], created: float) -> Link:
    if created >= CREATED:
        places.sort(key=lambda place: -place.created)
        own = [place for place in places if place.created >= CREATED] or places[:1]
        subjects = {subject_of(place) for place in own}
        return Link(places, created, "created", next(each for each in ("data", "code", "other") if each in subjects))
    places.sort(key=lambda place: (not _REUSE & place.evidence.features, place.evidence.passage.kind == "reference"))
    best = places[0].evidence
    is_reused = (
        places[0].hit.accession or _REUSE & best.features or (best.passage.zone and "AVAILABLE" in best.features)
    )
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
