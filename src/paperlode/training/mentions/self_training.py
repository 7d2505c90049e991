"""Labels for unlabelled papers: a first model's clear findings, corrected by a model-labelled list of names."""

import functools
from importlib.resources import files

from paperlode.catalogs.entity import Entity
from paperlode.catalogs.matcher import Matcher, longest_matches
from paperlode.mentions.hits import load_hit_finder
from paperlode.mentions.tagging.cascade import Cascade
from paperlode.mentions.tagging.names import KINDS, without_overlaps
from paperlode.paper import Span
from paperlode.resources import Resources
from paperlode.text.document import Document
from paperlode.training.mentions.corpora import Corpus, LabelledPaper
from paperlode.training.mentions.targets import FOUND, NOT, UNSURE

_SURE, _DOUBTED = 0.55, 0.15
_OTHER = "other"


@functools.cache
def listed_names() -> dict[str, str]:
    """Spellings that mean one thing wherever they stand: a dataset, software, or something else."""
    folder = files(__package__) / "data"
    lists = {label: (folder / f"{label}.txt").read_text("utf-8").splitlines() for label in (*KINDS, _OTHER)}
    return {name: label for label, names in lists.items() for name in names}


def with_guesses(labelled: LabelledPaper, corpus: Corpus, teacher: Cascade) -> LabelledPaper:
    """Add spans for the kinds that the corpus does not mark."""
    guesses = _guess(Document(labelled.paper), teacher)
    kept = [span for span in guesses if span.label.rpartition(":")[2] not in corpus.trust]
    return LabelledPaper(labelled.paper, [*labelled.spans, *kept])


def _guess(document: Document, teacher: Cascade) -> list[Span]:
    """The surest guesses come first."""
    names = teacher.names(document, load_hit_finder(Resources())(document), _DOUBTED)
    sure = without_overlaps(name for name in names if name.score >= _SURE)
    inside = {offset for name in sure for offset in range(name.start + 1, name.end)}
    listed = {
        (match.start, match.end): label
        for match in longest_matches(_matcher().find_in(document))
        if (label := listed_names().get(document.text[match.start : match.end]))
        and inside.isdisjoint((match.start, match.end))
    }
    spans = [
        Span(*edges, (FOUND if kind == label else NOT) + kind) for edges, label in listed.items() for kind in KINDS
    ]
    for prefix, found in ((FOUND, sure), (UNSURE, names)):
        spans += [Span(name.start, name.end, prefix + name.kind) for name in found if name[:2] not in listed]
    return spans


@functools.cache
def _matcher() -> Matcher:
    return Matcher([Entity(name, name) for name in listed_names()], acronyms=False)
