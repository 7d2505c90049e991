"""Field-level scores of reference parsers, as Grennan and Beel (2020) count them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from paperlode.references.parser import parse_references
from paperlode.training.scoring import Counts, Match, Scores, score_spans
from paperlode.training.span_files import Example, LabelledSpan

NINE_FIELDS = ("author", "title", "journal", "booktitle", "date", "volume", "issue", "pages", "publisher")
_FEWEST_GOLD_SPANS = 10
_EDGE_PUNCTUATION = re.compile(r"^[\W_]+|(?<![\W_])[\W_]+$")


def score_examples(gold: Sequence[Example], model: Path | None = None) -> Scores:
    return score_pairs(zip(gold, predict([example.text for example in gold], model), strict=True))


def score_pairs(pairs: Iterable[tuple[Example, Example]], match: Match | None = None) -> Scores:
    return score_spans(pairs, match or same_values, into=Scores(NINE_FIELDS, _FEWEST_GOLD_SPANS))


def predict(texts: Sequence[str], model: Path | None = None) -> list[Example]:
    """The spans that `paperlode parse` prints."""
    return [
        Example(row["raw"], [LabelledSpan(span["start"], span["end"], span["label"]) for span in row["spans"]])
        for row in parse_references(texts, model)
    ]


def same_values(text: str, gold: list[LabelledSpan], predicted: list[LabelledSpan]) -> Counts:
    """A field is right when its text is, but for the punctuation and space around it."""
    expected, found = ([_EDGE_PUNCTUATION.sub("", text[s.start : s.end]) for s in spans] for spans in (gold, predicted))
    return Counts.of(expected, found)
