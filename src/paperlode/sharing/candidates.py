"""The sentences that may be statements of availability, and their features."""

import re
from collections.abc import Collection

from paperlode.sharing.passages import Passage
from paperlode.sharing.reading import Reading
from paperlode.sharing.wording import CONCEPTS, Wording, describe, read_words

_SAYS_WHERE = re.compile(
    r"avail-? ?able|accessible|accessed|deposit|request|upload|download|archived|releas|posted|shar(?:e|ed|ing)\b"
    r"|be (?:found|obtained)|open.source|github|gitlab|bitbucket|source data|no (?:new )?data"
    r"|data are (?:pro|in|con|with)"
)
_OF_WHAT = re.compile(
    r"\b(?:data|codes?\b|script|software|implementation|corpus|corpora|annotations|package|toolkit|toolbox|program"
    r"|tools?\b|pipeline|library|system\b|models?\b|sequences|reads|coordinates|source\b|lexicon|files\b|resource)"
    r"|git(?:hub|lab)|bitbucket"
)
_SUBORDINATORS = frozenset(("to", "for", "of", "that", "which", "using", "with", "by", "from"))
_COORDINATORS = frozenset(("and", "as", "including", "plus"))
_CLAIMS = frozenset(("our", "custom", "house", "this_study", "here", "release", "make", "made", "provide", "share"))
_CREDITS = re.compile(
    r"^(?:\S+ ){0,4}we (?:also )?(?:used?|employed|ran) "
    r"|\b(?:by|from|of) \w+ et_al (?:\S+ ){0,4}available"
)
_SUBJECTS = {"DATA": "data", "CODE": "code"}


def is_candidate(reading: Reading, passage: Passage) -> bool:
    if passage.zone:
        return any(map(str.isalpha, reading.text[passage.start : passage.end]))
    if passage.kind in ("table", "reference"):
        return False
    sentence = reading.text[passage.start : passage.end].lower()
    return bool(_SAYS_WHERE.search(sentence) and (passage.hits or _OF_WHAT.search(sentence)))


def credits_others(wording: Wording) -> bool:
    """Whether it is like "We used the parser available at..." or "the parser by Lee et al., available at..."."""
    return not _CLAIMS.intersection(wording.words) and bool(_CREDITS.search(" ".join(wording.words)))


def gate_features(reading: Reading, passage: Passage) -> set[str]:
    """For telling the authors' word on their own data or code from all other talk of availability."""
    wording = reading.wording(passage)
    features = describe(wording)
    features.add(f"length {min(len(wording.words) // 12, 4)}")
    features.update(f"opens {word}" for word in wording.words[:1])
    features.update(f"heading {concept}" for concept in read_words(passage.heading, 0, 80).concepts)
    if passage.kind in ("abstract", "back_matter", "caption"):
        features.add(f"in {passage.kind}")
    return features


def named_subjects(wording: Wording) -> Collection[str]:
    """Which of data and code the words are about. "Code to analyse the data" is about code alone."""
    subjects: list[str] = []
    is_dependent = False  # inside a phrase that hangs on an earlier subject
    for index, word in enumerate(wording.words):
        concept = CONCEPTS.get(word, "")
        if concept in _SUBJECTS:
            if not is_dependent or _COORDINATORS.intersection(wording.words[max(index - 3, 0) : index]):
                subjects.append(_SUBJECTS[concept])
        elif word in _SUBORDINATORS:
            is_dependent = bool(subjects)
        elif word in (".", ";", "along", "together") or concept == "AVAILABLE":
            is_dependent = False
    return set(subjects)
