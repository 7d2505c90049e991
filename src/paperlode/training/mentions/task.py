"""Finding the names of datasets or software, as a task that users can teach and score."""

from collections.abc import Callable, Sequence
from pathlib import Path

from paperlode.errors import UsageError
from paperlode.mentions.tagging.cascade import MODEL_KIND, SHIPPED_MODEL
from paperlode.resources import Resources
from paperlode.training.mentions.evaluation import KIND_OF_TASK, predict
from paperlode.training.mentions.known_names import KNOWN_NAMES_FILE, load_name_test, write_known_names
from paperlode.training.scoring import Match, Scores, score_spans
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example
from paperlode.training.span_tasks import Pair, SpanTask

_UNTYPED = "entity"  # what bare B and I tags are read as


class NameTask(SpanTask):
    items = "names"
    model_kind = MODEL_KIND

    @property
    def kind(self) -> str:
        return KIND_OF_TASK[self.name]

    def our_labels(self, given: set[str], path: Path) -> dict[str, str]:
        names = {label: self.kind for label in given if label.lower() in (self.kind, self.name, _UNTYPED)}
        if given and not names:
            raise UsageError(f"{path} has no span labelled {self.kind}, only {', '.join(sorted(given))}.")
        return names

    def fit(self, rows: Sequence[Example], base: Path | None, out: Path, settings: ModelSettings) -> None:
        super().fit(rows, base, out, settings)
        names = (row.text[span.start : span.end] for row in rows for span in row.spans)
        write_known_names(out, names, None if settings.arch or settings.encoder else base or SHIPPED_MODEL)

    def fine_tune(self, rows: Sequence[Example], base: Path | None, out: Path, settings: ModelSettings) -> None:
        from paperlode.training.mentions.finetuning import fine_tune

        fine_tune(self.kind, rows, base or SHIPPED_MODEL, out, settings)

    def predict(self, rows: Sequence[Example], model: Path | None) -> list[Example]:
        found = predict(rows, Resources(self.resources.catalogs, ((self.name, model),) if model else ()))
        return [Example(each.text, [span for span in each.spans if span.label == self.kind]) for each in found]

    def score_pairs(self, pairs: Sequence[Pair], match: Match) -> Scores:
        return score_spans(pairs, match, [self.kind])

    def seen_by(self, model: Path | None) -> Callable[[str], bool] | None:
        folder = model or SHIPPED_MODEL
        return load_name_test(folder, self.resources) if (folder / KNOWN_NAMES_FILE).exists() else None


TASK = NameTask
