"""How good the weak labels are, against papers that people labelled."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from paperlode.catalogs.entity import Entity
from paperlode.corpus.dmdd.labelling import SEPARATOR, Labeller
from paperlode.paper import Block, Paper
from paperlode.training.scoring import Counts
from paperlode.training.span_files import Example


def score_weak_labels(gold: Iterable[Example], entities: Sequence[Entity]) -> Counts:
    """Exact matches with the `dataset` spans. The rows of each paper must be adjacent."""
    labeller, counts = Labeller(entities), Counts()
    for document, rows in groupby(gold, lambda example: example.doc):
        text, blocks, expected = "", [], set()
        for row in rows:
            blocks.append(Block(len(text), len(text) + len(row.text), "paragraph"))
            expected |= {(len(text) + s.start, len(text) + s.end) for s in row.spans if s.label == "dataset"}
            text += row.text + SEPARATOR
        found = labeller.label(Paper(str(document), text, blocks)).spans
        counts += Counts.of(expected, {(span.start, span.end) for span in found})
    return counts
