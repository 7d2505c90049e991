"""How good the weak labels are, against papers that people labelled."""

from collections.abc import Iterable, Sequence

from paperlode.catalogs.entity import Entity
from paperlode.corpus.dmdd.labelling import Labeller
from paperlode.training.mentions.corpora import join_rows
from paperlode.training.scoring import Counts
from paperlode.training.span_files import Example


def score_weak_labels(gold: Iterable[Example], entities: Sequence[Entity]) -> Counts:
    """Exact matches with the `dataset` spans. The rows of each paper must be adjacent."""
    labeller, counts = Labeller(entities), Counts()
    for labelled in join_rows(gold):
        expected = {(span.start, span.end) for span in labelled.spans if span.label == "dataset"}
        counts += Counts.of(expected, {(span.start, span.end) for span in labeller.label(labelled.paper).spans})
    return counts
