"""Reference parsing, as a task that users can teach and score."""

from collections.abc import Sequence
from pathlib import Path

from paperlode.errors import UsageError
from paperlode.references.encoding import LABELS
from paperlode.references.labeller import KIND
from paperlode.training.references.evaluation import predict, same_values, score_pairs
from paperlode.training.scoring import Match, Scores
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example
from paperlode.training.span_tasks import Pair, SpanTask

_SYNONYMS = {"authors": "author", "editors": "editor", "year": "date", "page": "pages", "address": "location"}


class ReferenceTask(SpanTask):
    items = "fields"
    model_kind = KIND

    @property
    def exact(self) -> Match:
        return same_values

    def our_labels(self, given: set[str], path: Path) -> dict[str, str]:
        """To pass over an unknown label would teach that its text is no field."""
        names = {label: _SYNONYMS.get(label.lower(), label.lower()) for label in given}
        if unknown := sorted(label for label, name in names.items() if name not in LABELS):
            raise UsageError(f"{path} has unknown labels: {', '.join(unknown)}. Rename them to {', '.join(LABELS)}.")
        return names

    def fine_tune(self, rows: Sequence[Example], base: Path | None, out: Path, settings: ModelSettings) -> None:
        from paperlode.training.references.finetuning import fine_tune

        fine_tune(rows, base, out, settings)

    def predict(self, rows: Sequence[Example], model: Path | None) -> list[Example]:
        return predict([row.text for row in rows], model)

    def score_pairs(self, pairs: Sequence[Pair], match: Match) -> Scores:
        return score_pairs(pairs, match)


TASK = ReferenceTask
