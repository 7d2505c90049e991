"""The catalogue entries that a name may mean: by exact key, by similar characters, and by BM25 in context."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paperlode.catalogs.entity import Entity, name_key
from paperlode.mentions.spellings import core_name, initials, lookup_keys, words_of

_K1, _B = 1.2, 0.75
_NAME_WEIGHT, _CONTEXT_WEIGHT = 0.3, 0.1  # of BM25 scores, beside a character similarity of up to 1
_NAME_REPEATS = 3  # a word of the name counts for three of the description


class Candidate(NamedTuple):
    entity: Entity
    score: float


class Postings:
    """For each term, the rows that hold it and its weight in each."""

    def __init__(self, rows: Sequence[Mapping[str, float]]) -> None:
        self._size = len(rows)
        self._terms: dict[str, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
        for row, weights in enumerate(rows):
            for term, weight in weights.items():
                indices, values = self._terms[term]
                indices.append(row)
                values.append(weight)

    def scores(self, terms: Iterable[str]) -> NDArray[np.float64]:
        indices: list[int] = []
        values: list[float] = []
        for term in sorted(self._terms.keys() & terms):
            indices += self._terms[term][0]
            values += self._terms[term][1]
        return np.bincount(np.array(indices, np.intp), np.array(values), self._size).astype(np.float64)


class EntityIndex:
    """Each table is built at first use, since most names are found by key."""

    def __init__(self, entities: Sequence[Entity], kind: str) -> None:
        self.entities, self.kind = entities, kind
        self.positions = {entity.id: position for position, entity in enumerate(entities)}
        self._by_key = _group((name_key(name), entity) for entity in entities for name in entity.names)

    def lists(self, name: str) -> bool:
        return name_key(name) in self._by_key

    def exact(self, name: str) -> list[Entity]:
        """The entities that have the name, or else the name without its version, maker and generic words."""
        keys = lookup_keys(name, self.kind)
        if key := next((key for key in keys if key in self._by_key), None):
            return _best_claims(self._by_key[key], key)
        return []

    def with_initials(self, name: str) -> list[Entity]:
        return self._by_initials.get(name_key(name), [])

    def candidates(self, name: str, context: str = "", limit: int = 10) -> list[Candidate]:
        """The likeliest entities, best first. Exact matches come before all others."""
        core = core_name(name, self.kind)
        scores = self._similarities(core) + _NAME_WEIGHT * _scaled(self._bm25.scores(words_of(core)))
        if context:
            scores += (scores > 0) * _CONTEXT_WEIGHT * _scaled(self._bm25.scores(words_of(context)))
        for bonus, entities in ((2.0, self.exact(name)), (0.5, self.with_initials(core))):
            scores[[self.positions[entity.id] for entity in entities]] += bonus
        found = np.flatnonzero(scores)
        best = found[np.argsort(-scores[found], kind="stable")[:limit]]
        return [Candidate(self.entities[position], float(scores[position])) for position in best]

    def context_scores(self, entities: Sequence[Entity], words: Iterable[str]) -> list[float]:
        """How well each entity's names and description fit the words, by BM25."""
        scores = self._bm25.scores(words)
        return [float(scores[self.positions[entity.id]]) for entity in entities]

    def _similarities(self, name: str) -> NDArray[np.float64]:
        """For each entity, the cosine between the character trigrams of the name and of its closest name."""
        postings, firsts = self._trigrams
        trigrams = _unit_trigrams(name)
        return np.maximum.reduceat(postings.scores(trigrams), firsts) / math.sqrt(max(len(trigrams), 1))

    @cached_property
    def _trigrams(self) -> tuple[Postings, NDArray[np.intp]]:
        postings = Postings([_unit_trigrams(name) for entity in self.entities for name in entity.names])
        return postings, np.cumsum([0, *(len(entity.names) for entity in self.entities[:-1])])

    @cached_property
    def _bm25(self) -> Postings:
        texts = [words_of(" ".join(each.names)) * _NAME_REPEATS + words_of(each.description) for each in self.entities]
        counts = [Counter(words) for words in texts]
        holders = Counter(word for each in counts for word in each)
        rarity = {word: math.log(1 + (len(texts) - held + 0.5) / (held + 0.5)) for word, held in holders.items()}
        mean_length = max(sum(map(len, texts)), 1) / len(texts)
        rows = []
        for words, each in zip(texts, counts, strict=True):
            damping = _K1 * (1 - _B + _B * len(words) / mean_length)
            rows.append({word: rarity[word] * count * (_K1 + 1) / (count + damping) for word, count in each.items()})
        return Postings(rows)

    @cached_property
    def _by_initials(self) -> dict[str, list[Entity]]:
        return _group((initials(name), entity) for entity in self.entities for name in entity.names)


def _group(pairs: Iterable[tuple[str, Entity]]) -> dict[str, list[Entity]]:
    groups: dict[str, list[Entity]] = {}
    for key, entity in pairs:
        group = groups.setdefault(key, [])
        if not group or group[-1] is not entity:
            group.append(entity)
    return groups


def _best_claims(entities: list[Entity], key: str) -> list[Entity]:
    """An entry called so beats one that lists it as a variant, but no built-in entry beats a user's."""
    called = [entity for entity in entities if key in map(name_key, entity.base_names)]
    if all(entity.built_in for entity in called):
        called = [entity for entity in entities if not entity.built_in] + called
    return called or entities


def _unit_trigrams(name: str) -> dict[str, float]:
    padded = f"^{name_key(name)}$"
    trigrams = {padded[start : start + 3] for start in range(len(padded) - 2)}
    return dict.fromkeys(trigrams, 1 / math.sqrt(max(len(trigrams), 1)))


def _scaled(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return scores / max(float(scores.max()), 1.0)
