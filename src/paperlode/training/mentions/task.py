"""Finding the names of datasets or software, as a task that users can teach and score."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from pathlib import Path

from paperlode.catalogs.catalog import load_catalog
from paperlode.errors import UsageError
from paperlode.mentions.hits import CATALOG_OF_KIND
from paperlode.mentions.rows import load_name_finder
from paperlode.mentions.tagging.cascade import SHIPPED_MODEL
from paperlode.resources import Resources
from paperlode.text.document import Document
from paperlode.training.mentions.corpora import join_rows
from paperlode.training.mentions.known_names import fingerprint, read_known_names, write_known_names
from paperlode.training.scoring import Match, Scores, score_spans
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example, LabelledSpan
from paperlode.training.span_tasks import Pair, SpanTask

_KIND_OF_TASK = {task: kind for kind, task in CATALOG_OF_KIND.items()}
_UNTYPED = "entity"  # what bare B and I tags are read as


class NameTask(SpanTask):
    items = "names"

    @property
    def kind(self) -> str:
        return _KIND_OF_TASK[self.name]

    def our_labels(self, given: set[str], path: Path) -> dict[str, str]:
        names = {label: self.kind for label in given if label.lower() in (self.kind, self.name, _UNTYPED)}
        if given and not names:
            raise UsageError(f"{path} has no span labelled {self.kind}, only {', '.join(sorted(given))}.")
        return names

    def fit(self, rows: Sequence[Example], base: Path | None, out: Path, settings: ModelSettings) -> None:
        super().fit(rows, base, out, settings)
        inherited = set() if settings.arch or settings.encoder else read_known_names(base or SHIPPED_MODEL)
        learned = {fingerprint(row.text[span.start : span.end]) for row in rows for span in row.spans}
        write_known_names(out, inherited | learned)

    def fine_tune(self, rows: Sequence[Example], base: Path | None, out: Path, settings: ModelSettings) -> None:
        from paperlode.training.mentions.finetuning import fine_tune

        fine_tune(self.kind, rows, base, out, settings)

    def predict(self, rows: Sequence[Example], model: Path | None) -> list[Example]:
        """The names that `paperlode run` finds when each document's rows are one paper."""
        find_names = load_name_finder(Resources(self.resources.catalogs, ((self.name, model),) if model else ()))
        predicted: list[Example] = []
        for paper, _ in join_rows(rows):
            starts = [block.start for block in paper.blocks]
            found = [Example(paper.text[block.start : block.end]) for block in paper.blocks]
            for name in find_names(Document(paper)):
                if name.kind == self.kind:
                    row = bisect_right(starts, name.start) - 1
                    found[row].spans.append(LabelledSpan(name.start - starts[row], name.end - starts[row], self.kind))
            predicted += found
        return predicted

    def score_pairs(self, pairs: Sequence[Pair], match: Match) -> Scores:
        return score_spans(pairs, match, [self.kind])

    def seen_by(self, model: Path | None) -> Callable[[str], bool]:
        """A name counts as seen if the model's training data or a catalogue has it."""
        entities = (entity for task in _KIND_OF_TASK for entity in load_catalog(task, self.resources))
        listed = {fingerprint(name) for entity in entities for name in entity.names}
        known = read_known_names(model or SHIPPED_MODEL) | listed
        return lambda name: fingerprint(name) in known


TASK = NameTask
