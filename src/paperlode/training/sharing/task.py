"""Data sharing, as a task that users can teach and score."""

import sys
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paperlode.resources import Resources
from paperlode.sharing import extractor
from paperlode.sharing.model import load_model
from paperlode.training.extra import needs_train_extra
from paperlode.training.scoring import Scores
from paperlode.training.settings import ModelSettings
from paperlode.training.sharing.evaluation import Verdict, articles_beside, given_verdicts, tally, verdicts
from paperlode.training.sharing.labelled import Labelled, read_labelled
from paperlode.training.tasks import refuse_options

_ITEM_KEYS = ("doc", "text", "repository", "accession")


@dataclass(frozen=True)
class SharingTask:
    name: str
    resources: Resources = Resources()

    def read(self, path: Path) -> list[Labelled]:
        return read_labelled(path)

    read_for_training = read

    def documents(self, rows: Sequence[Labelled]) -> list[Hashable]:
        return [str(row["doc"]) for row in rows]

    def fit(self, rows: Sequence[Labelled], base: Path | None, out: Path, settings: ModelSettings) -> None:
        with needs_train_extra():
            from paperlode.training.sharing.finetuning import fine_tune
            from paperlode.training.sharing.paper_models import format_tree, train_case_model

        if settings.arch is None:
            refuse_options(settings, [], "fine-tuning for sharing")
            fine_tune(load_model(base), rows).save(out)
            return
        refuse_options(settings, ["arch", "features"], "training for sharing")
        case = train_case_model(rows, settings.arch, settings.features or "both")
        load_model(base)._replace(case=case).save(out)
        if case.tree:
            print(format_tree(case.tree), file=sys.stderr)

    def judge(
        self, rows: Sequence[Labelled], model: Path | None, articles: dict[str, Labelled] | None = None
    ) -> list[Verdict]:
        extract = extractor.load(Resources(self.resources.catalogs, ((self.name, model),) if model else ()))
        return list(verdicts(rows, extract, articles or {}))

    def judge_file(self, file: Path, model: Path | None, predictions: Path | None) -> list[Verdict]:
        rows = self.read(file)
        return (
            list(given_verdicts(rows, predictions)) if predictions else self.judge(rows, model, articles_beside(file))
        )

    def score(self, judged: Sequence[Verdict]) -> dict[str, Scores]:
        return tally(iter(judged))

    def errors(self, judged: Sequence[Verdict]) -> Iterator[dict[str, Any]]:
        for measure, row, gold, predicted in judged:
            if gold != predicted:
                item = {key: row[key] for key in _ITEM_KEYS if key in row}
                yield {**item, "measure": measure, "gold": gold, "predicted": predicted}

    def ratings(self, files: Sequence[Path]) -> list[tuple[str | None, ...]]:
        labels = [
            {tuple(str(row.get(key)) for key in _ITEM_KEYS): row["label"] for row in self.read(file)} for file in files
        ]
        return [tuple(each[item] for each in labels) for item in labels[0] if all(item in each for each in labels)]


TASK = SharingTask
