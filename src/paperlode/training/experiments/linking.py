"""DMDD's linking baselines: a labelled name is the query, and the catalogue is searched."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from paperlode.catalogs.entity import Entity
from paperlode.mentions.candidates import EntityIndex
from paperlode.mentions.spellings import words_of
from paperlode.training.experiments.study import Figure, Result, Results, Study, figures
from paperlode.training.scoring import Counts, Scores
from paperlode.training.span_files import Example

RANKS = (1, 3, 5, 10, 50)
Rank = Callable[[str], list[Entity]]  # from a name to the likeliest entities, best first
_COLBERT = "colbert-ir/colbertv2.0"
_SMALL_CATALOG, _SMALL_PASSAGE, _PASSAGE = 1000, 40, 180  # entities, and word pieces of each


def run(study: Study, catalog: Sequence[Entity]) -> Iterator[Figure]:
    gold = study.read("datasets/scirex.dev")
    linked = {span.extra.get("entity") for example in gold for span in example.spans}
    rivals_first = sorted(catalog, key=lambda entity: (entity.id not in linked, -entity.papers))
    kept = {entity.id for entity in rivals_first[: study.scaled(_SMALL_CATALOG, None)]}
    # The catalogue's variants helped to make the gold links, so no method sees them.
    entities = [replace(entity, aliases=()) for entity in catalog if entity.id in kept]
    rankers: dict[str, Callable[[Sequence[Entity]], Rank]] = {
        "BM25": bm25,
        "ColBERTv2": partial(colbert, study.settings.colbert or _COLBERT, study.scaled(_SMALL_PASSAGE, _PASSAGE)),
        "Paperlode's candidates": own_candidates,
    }

    def measure(system: str) -> Results:
        return recalls(gold, rankers[system](entities))

    for system in rankers:
        results = study.step(f"linking by {system}", partial(measure, system))
        yield from figures(f"Linking among {len(entities):,} datasets: recall", system, results)


def bm25(entities: Sequence[Entity]) -> Rank:
    index = EntityIndex(entities, "dataset")
    return lambda name: _best(entities, index.context_scores(entities, words_of(name)))


def colbert(model: str, longest: int, entities: Sequence[Entity]) -> Rank:
    from paperlode.training.architectures.colbert import ColbertIndex  # torch is slow to import

    index = ColbertIndex(model, [" ".join((*entity.names, entity.description)) for entity in entities], longest)
    return lambda name: _best(entities, index.scores(name))


def own_candidates(entities: Sequence[Entity]) -> Rank:
    index = EntityIndex(entities, "dataset")
    return lambda name: [candidate.entity for candidate in index.candidates(name, limit=max(RANKS))]


def recalls(gold: Sequence[Example], rank: Rank) -> Results:
    """Over the spans that have an `entity`."""
    rank, scores = cache(rank), {first: Scores() for first in RANKS}
    linked = [(example, span) for example in gold for span in example.spans if span.extra.get("entity")]
    for example, span in linked:
        ranked = [entity.id for entity in rank(example.text[span.start : span.end])]
        for first in RANKS:
            scores[first].add(example.doc, "link", Counts(span.extra["entity"] in ranked[:first], 1, 1))
    return {f"At {first}": Result(each.micro.recall, *each.interval(each.labels)) for first, each in scores.items()}


def _best(entities: Sequence[Entity], scores: ArrayLike) -> list[Entity]:
    values = np.asarray(scores)
    return [entities[index] for index in np.argsort(-values, kind="stable")[: max(RANKS)] if values[index] > 0]
