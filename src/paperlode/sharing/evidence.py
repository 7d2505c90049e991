"""Each place where a paper points to a repository, with the features that tell a deposit from reuse."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from paperlode.sharing.deposits import REACH, deposits_in_paper, is_plain_deposit
from paperlode.sharing.passages import LENGTH_LIMIT, Hit, Passage
from paperlode.sharing.reading import Reading
from paperlode.sharing.repositories import Repository
from paperlode.sharing.wording import CONCEPTS, MARKS, VERBS, Wording, concepts_of, read_words

LEFT, RIGHT = 30, 14  # words on each side that count
FEW_RECORDS = 4  # a bibliography that cites more is mostly citing the data of others
LIST_GAP = 8  # characters between the accessions of one list
LIST_READ = 40
NEIGHBOURS = 10
_NUMBERED = re.compile(r"(\D+)(\d{3,11})")
PLAIN_DEPOSIT = "plain deposit"
_REFINEMENT = re.compile(r"[Ss]pace ?group|Ramachandran|R\.?m\.?s\.?d?\.? deviations|R[ -]?free")  # of a new structure
_DATA_TITLE = re.compile(r"data (?:from|for)\b|replication data|supplement", re.I)


class Evidence(NamedTuple):
    hits: list[Hit]  # of one repository: a name, an accession, or a list of accessions
    passage: Passage
    clause: Wording
    features: set[str]


def gather_evidence(reading: Reading) -> list[Evidence]:
    """In text order. A name beside one of its repository's accessions only says where that accession is."""
    with_hits = [passage for passage in reading.passages if passage.hits]
    deposits = deposits_in_paper(reading, with_hits)
    evidence: list[Evidence] = []
    for passage, following in zip_longest(with_hits, with_hits[1:]):
        numbered = {hit.repository for hit in passage.hits if hit.accession}
        if following and following.before == (passage.start, passage.end) and _continues(reading, following):
            numbered |= {hit.repository for hit in following.hits if hit.accession}
        # "GenBank: NM_000001" is one link, though the accession is RefSeq's.
        labels = {name for name, hit in pairwise(passage.hits) if hit.accession and hit.start - name.end <= LIST_GAP}
        names = {hit for hit in passage.hits if hit.repository not in numbered} - labels
        for hits in _lists([hit for hit in passage.hits if hit.accession or hit in names]):
            found = _weigh(reading, passage, hits, deposits.get(hits[0].repository))
            last = evidence[-1].passage if evidence else None
            if last and passage.before == (last.start, last.end) and passage.kind != "table" and _is_bare(found.clause):
                found = found._replace(features=evidence[-1].features)  # "Samples: A, B, C." goes on from before
            evidence.append(found)
    return evidence


def _is_bare(clause: Wording) -> bool:
    """Whether it is only a label and accessions."""
    others = (word for word in clause.words if word not in MARKS and word not in (".", ";", "and"))
    unlabelled = list(islice((word for word in others if CONCEPTS.get(word) != "LABEL"), 3))
    return len(unlabelled) <= 2 and not {*VERBS, "PRIOR"}.intersection(clause.concepts)


def _continues(reading: Reading, passage: Passage) -> bool:
    """Whether the passage only lists accessions, leaving it to the sentence before to say what was done."""
    return not {"DEPOSIT", "OBTAIN", "USE"}.intersection(reading.wording(passage).concepts)


def _lists(hits: list[Hit]) -> Iterator[list[Hit]]:
    run: list[Hit] = []
    for hit in hits:
        if run and (hit.repository is not run[-1].repository or hit.start - run[-1].end > LIST_GAP):
            yield run
            run = []
        run.append(hit)
    if run:
        yield run


def _weigh(reading: Reading, passage: Passage, hits: list[Hit], deposited: set[str] | None) -> Evidence:
    first, clauses = hits[0], reading.clauses(passage)
    clause = clauses[bisect_right([each.offsets[0] for each in clauses[1:]], first.start)]
    form = "name" if first.accession is None else "record"
    place = passage.kind if passage.kind in ("table", "caption", "reference") else "text"
    features = {f"{form} in {place}", f"{form} of {first.repository.scope}", f"in {first.repository.key}"}
    left, right = _words_around(clause, hits)
    if passage.kind == "reference":
        features |= _reference_features(reading, passage)
    elif first.accession and _is_among_refinement_statistics(reading, passage, clause):
        features = {"among refinement statistics"}
    elif is_plain_deposit(reading, passage, first, (left, right), deposited):
        features |= {PLAIN_DEPOSIT, f"{PLAIN_DEPOSIT} by {form}", "DEPOSIT", *concepts_of(left[-LEFT:])}
    elif first.repository.curated:
        features = {"in a curated collection", *VERBS.intersection(clause.concepts)}
    else:
        features |= _clause_features(left[-LEFT:], right, form, first.repository) | _numbering_features(passage, first)
        features |= _surrounding_features(reading, passage, form, features)
        if first.accession and _is_bare(clause):
            features.add(f"bare list in {place}")
        if deposited is not None and "DEPOSIT" not in features:
            features.add(f"deposit elsewhere, {'numbered' if deposited else 'unnumbered'}, {form} in {place}")
    return Evidence(hits, passage, clause, features)


def _words_around(clause: Wording, hits: list[Hit]) -> tuple[list[str], list[str]]:
    first, last = bisect_left(clause.offsets, hits[0].start), bisect_right(clause.offsets, hits[-1].start)
    return clause.words[max(first - REACH, 0) : first], clause.words[last : last + RIGHT]


def _is_among_refinement_statistics(reading: Reading, passage: Passage, clause: Wording) -> bool:
    reach = LENGTH_LIMIT if passage.kind == "table" else 0
    if not reach and VERBS.intersection(clause.concepts):
        return False
    return bool(_REFINEMENT.search(reading.text, max(passage.start - reach, 0), passage.end + reach))


def _clause_features(left: list[str], right: list[str], form: str, repository: Repository) -> set[str]:
    before, after = concepts_of(left), concepts_of(right)
    verb = next((each for each in [*reversed(before), *after] if each in VERBS), "no verb")
    features = {*left, *right, *before, *after, f"verb {verb}", f"{form} with {verb}"}
    if not {"OBTAIN", "USE", "PRIOR", "NOT"}.intersection([*before, *after[:2]]):
        features.update(f"plain {each}" for each in VERBS.intersection(before))
    if not {"OBTAIN", "PRIOR", "NOT"}.intersection([*before, *after]):
        features |= {f"unattributed {form} with {verb}", f"unattributed {form} in {repository.key} with {verb}"}
    features.update(map(" ".join, pairwise([*left[-14:], "<here>", *right[:4]])))
    features.update(f"{concept} with {verb}" for concept in {*before, *after})
    features.update(map(">".join, pairwise([*before, "<here>", *after[:2]])))
    return features - MARKS


def _surrounding_features(reading: Reading, passage: Passage, form: str, said: set[str]) -> set[str]:
    """The heading, and the sentence before where the clause itself does not say what was done."""
    features = {f"heading {concept}" for concept in read_words(passage.heading, 0, 80).concepts}
    if passage.zone:
        features |= {"zone", f"zone {form}"}
    elif form == "name" and not {"DEPOSIT", "AVAILABLE"} & said:
        features.add("name alone, put nowhere")
    if not {"DEPOSIT", "OBTAIN", "USE"} & said:
        before = reading.wording_before(passage).concepts
        features.update(f"before {concept}" for concept in before)
        if {"REPOSITORY", "CONTROLLED", "RECORD"}.intersection(before):
            features.update(f"follows {verb} in a repository" for verb in VERBS.intersection(before))
    return features


def _numbering_features(passage: Passage, first: Hit) -> set[str]:
    """Records that were deposited together have neighbouring numbers. Those that were collected do not."""
    if not (own := _NUMBERED.fullmatch(first.accession or "")):
        return set()
    alike = (_NUMBERED.fullmatch(hit.accession or "") for hit in passage.hits[:LIST_READ])
    numbers = sorted({int(each[2]) for each in alike if each and each[1] == own[1]})
    near = sum(high - low <= NEIGHBOURS for low, high in pairwise(numbers))
    features = {f"prefix {own[1]}"} if len(own[1]) > 2 else set()
    if len(numbers) > 1:
        spread = "neighbouring" if 2 * near >= len(numbers) else "scattered"
        features |= {f"{spread} numbers", f"{spread} numbers, {'many' if len(numbers) > 3 else 'few'}"}
    return features


def _reference_features(reading: Reading, entry: Passage) -> set[str]:
    """A paper's own data are cited under much the same title and authors as the paper's."""
    words = {word for word in reading.wording(entry).words if len(word) > 3 and word not in CONCEPTS}
    overlap = len(words & reading.opening_words) / max(len(words), 5)
    features = {f"overlap above {level}" for level in (0.3, 0.45, 0.6) if overlap > level}
    if reading.cited_records > FEW_RECORDS:
        features.add("among many cited records")
    if _DATA_TITLE.search(reading.text, entry.start, entry.end):
        features.add("titled as a paper's data")
    return features


def gather_citing_evidence(reading: Reading, found: list[Evidence]) -> Iterator[Evidence]:
    """For a record in the bibliography, the statements that cite its entry: "Data are in Dryad [41]"."""
    in_entries = {each.passage.start: each for each in found if each.passage.kind == "reference"}
    if not in_entries:
        return
    paper = reading.document.paper
    by_id = {entry.ref_id: in_entries[entry.start] for entry in paper.entries if entry.start in in_entries}
    for citation in paper.citations:
        cited = by_id.get(citation.ref_id or "")
        if cited and (passage := reading.passage_at(citation.start)) and passage.kind != "table":
            hits = [hit._replace(start=citation.start, end=citation.end) for hit in cited.hits]
            evidence = _weigh(reading, passage, hits, None)
            if {"AVAILABLE", "DEPOSIT"} & evidence.features and "DATA" in evidence.features:
                yield evidence
