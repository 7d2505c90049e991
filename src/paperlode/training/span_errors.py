"""Where predicted spans differ from the labelled ones, and how."""

from collections.abc import Iterator
from typing import Any

from paperlode.training.scoring import Match
from paperlode.training.span_files import Example, LabelledSpan

_CONTEXT = 150  # characters on each side


def span_errors(gold: Example, predicted: Example, match: Match) -> Iterator[dict[str, Any]]:
    """A wrong span is set against the labelled one that it overlaps, if any. Only the annotated labels count."""
    missed, wrong = (
        [span for span in side.spans if gold.labels is None or span.label in gold.labels] for side in (gold, predicted)
    )
    for span in list(missed):
        same = (each for each in wrong if each.label == span.label and match(gold.text, [span], [each]).right)
        if right := next(same, None):
            missed.remove(span)
            wrong.remove(right)
    for span in missed:
        near = [each for each in wrong if each.start < span.end and span.start < each.end]
        found = max(near, key=lambda each: each.label == span.label, default=None)
        if found:
            wrong.remove(found)
        kind = "missed" if found is None else "wrong edges" if found.label == span.label else "wrong label"
        yield _error(gold, kind, span, _described(gold, span), found and _described(gold, found))
    yield from (_error(gold, "spurious", span, None, _described(gold, span)) for span in wrong)


def _error(row: Example, kind: str, place: LabelledSpan, gold: object, predicted: object) -> dict[str, Any]:
    context = row.text[max(place.start - _CONTEXT, 0) : place.end + _CONTEXT]
    return {"doc": row.doc, "error": kind, "gold": gold, "predicted": predicted, "context": context}


def _described(row: Example, span: LabelledSpan) -> dict[str, Any]:
    return {"label": span.label, "text": row.text[span.start : span.end], "start": span.start, "end": span.end}
