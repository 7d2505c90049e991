"""Accuracy of the section classes, given what a parse of the paper shows: its headings with text, in order."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from paperlode.errors import UsageError
from paperlode.text.sections.classifier import SHIPPED_MODEL, classify_headings
from paperlode.training.scoring import Scores
from paperlode.training.sections.outlines import Row, flat, read_outlines


def evaluate(task: str, file: Path, model: Path | None, predictions: Path | None) -> dict[str, Scores]:
    """Micro F1 is the accuracy."""
    if predictions is not None:
        raise UsageError(f"The {task} task scores only a model. Leave out --predictions.")
    return score_outlines(read_outlines(file), model or SHIPPED_MODEL)


def score_outlines(outlines: Iterable[list[Row]], model: Path) -> dict[str, Scores]:
    scores: dict[str, Scores] = defaultdict(Scores)
    for document, rows in enumerate(map(flat, outlines)):
        for row, found in zip(rows, classify_headings([row.heading for row in rows], model), strict=True):
            measures = {"all headings": True, "without other": row.label != "other", "subsections": row.level > 1}
            for measure, applies in measures.items():
                if applies and row.label is not None:
                    scores[measure].add_class(document, row.label, "other" if found == "abstract" else found)
    return dict(scores)
