"""What `paperlode evaluate` works out: scores, cross-validation, errors and agreement."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from paperlode.errors import UsageError
from paperlode.resources import MODEL_TASKS, catalog_option
from paperlode.training import registry
from paperlode.training.agreement import agreement_rows
from paperlode.training.scoring import Scores
from paperlode.training.settings import EvaluateSettings
from paperlode.training.span_tasks import MATCHES
from paperlode.training.tasks import Task, refuse_options


def assess(settings: EvaluateSettings) -> Iterator[tuple[Path, str, Scores]]:
    """Each file's scores under each measure."""
    _check(settings)
    files, catalogs, measures = list(map(Path, settings.files)), _catalogs(settings), _measures(settings)
    model = Path(settings.model.removeprefix(f"{settings.task}=")) if settings.model else None
    predictions = Path(settings.predictions) if settings.predictions else None
    if settings.task not in MODEL_TASKS and settings.folds is None and not settings.errors:
        for file in files:
            scores = registry.evaluate(settings.task, file, model, predictions, catalogs)
            yield from ((file, *each) for each in scores.items())
        return
    task = registry.load_task(settings.task, catalogs, **measures)
    with _error_file(settings) as out:
        for file in files:
            if settings.folds is None:
                judged = task.judge_file(file, model, predictions)
                scores = task.score(judged)
            else:
                judged, scores = _cross_validated(task, file, settings.folds, model, settings)
            if out:
                out.writelines(msgspec.json.encode({"file": str(file), **each}) + b"\n" for each in task.errors(judged))
            yield from ((file, *each) for each in scores.items())


def agreement(settings: EvaluateSettings) -> list[dict[str, object]]:
    if settings != EvaluateSettings(task=settings.task, files=settings.files, agreement=True, as_json=settings.as_json):
        raise UsageError("--agreement compares label files with each other, and takes no other option but --json.")
    files = [Path(file).resolve() for file in settings.files]
    if not 2 <= len(set(files)) == len(files):
        raise UsageError("--agreement needs two or more different files, one for each annotator.")
    return agreement_rows(registry.load_task(settings.task).ratings(files))


def _cross_validated(
    task: Task[Any, Any], file: Path, count: int, base: Path | None, settings: EvaluateSettings
) -> tuple[list[Any], dict[str, Scores]]:
    """The folds' scores pooled, and the chief measure for each fold, whose macro average is the folds' mean."""
    from paperlode.training.own_labels import cross_validate

    parts = cross_validate(task, file, count, base, settings)
    judged = [each for part in parts for each in part]
    measures, by_fold = task.score(judged), Scores()
    for chief in list(measures)[:1]:
        for number, part in enumerate(parts, 1):
            by_fold.add_all(f"fold {number:0{len(str(count))}}", task.score(part).get(chief, Scores()))
        measures[f"{chief}, by fold"] = by_fold
    return judged, measures


def _check(settings: EvaluateSettings) -> None:
    if settings.predictions and (settings.model or settings.folds or len(settings.files) > 1):
        raise UsageError("--predictions goes with one labelled file, and without --model or --folds.")
    if settings.folds is None:
        refuse_options(settings, [], "scoring without --folds")
    inputs = {Path(file).resolve() for file in [*settings.files, settings.predictions] if file}
    if settings.errors and Path(settings.errors).resolve() in inputs:
        raise UsageError(f"--errors would replace {settings.errors}, which is being scored. Name another file.")


def _catalogs(settings: EvaluateSettings) -> registry.Catalogs:
    return tuple((kind, Path(path)) for kind, path in map(catalog_option, settings.catalogs or ()))


def _measures(settings: EvaluateSettings) -> dict[str, Any]:
    names = settings.match.lower().replace(",", " ").split()
    matches = list(MATCHES) if names == ["all"] else names
    if not matches or not MATCHES.keys() >= set(matches):
        raise UsageError(f"--match {settings.match}: choose from {', '.join(MATCHES)}, or all.")
    if settings.task in registry.SPAN_TASKS:
        return {"matches": matches, "slices": settings.slices}
    if settings.slices or matches != ["exact"]:
        raise UsageError(f"--match and --slices are for {', '.join(registry.SPAN_TASKS)}.")
    return {}


def _error_file(settings: EvaluateSettings) -> AbstractContextManager[BinaryIO | None]:
    if not settings.errors:
        return nullcontext()
    from paperlode.answers.output import output_file

    return output_file(settings.errors)
