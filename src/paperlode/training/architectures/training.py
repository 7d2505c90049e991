"""From labelled examples to a model folder, and from that folder back to examples."""

import importlib
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import cast

from paperlode.errors import UsageError
from paperlode.mentions.tagging.cascade import MODEL_KIND
from paperlode.mentions.tagging.span_taggers import KIND_OF_TASK
from paperlode.models.folder import open_model, write_settings
from paperlode.models.sequences import Unit
from paperlode.models.span_tagger import ARCHITECTURES, SpanTagger
from paperlode.references import labeller
from paperlode.references.encoding import LABELS
from paperlode.settings import flag_of
from paperlode.training.architectures.tags import as_rows, tagged_sequences
from paperlode.training.extra import needs_train_extra
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example, LabelledSpan

BERT = "google-bert/bert-base-cased"
_UNITS = ("sentence", "section", "window")
_SHORTEST_WINDOW = 16
_NEURAL = {"steps", "batch_size", "learning_rate"}
_RECURRENT = _NEURAL | {"vectors", "width", "layers"}
_OWN_SETTINGS = {
    "crf": {"spacy"},
    "bilstm": _RECURRENT,
    "bilstm-crf": _RECURRENT,
    "encoder": _NEURAL | {"encoder", "unit", "max_length"},
}


def train(task: str, examples: Sequence[Example], out: Path, settings: ModelSettings) -> Path:
    """Learn the task's labels, and pass over any others."""
    kind, wanted = _model_kind(task), LABELS if task == "references" else [KIND_OF_TASK[task]]
    arch, unit = _checked_arch(settings), _checked_unit(task, settings.unit)
    labels = sorted({span.label for example in examples for span in example.spans}.intersection(wanted))
    if not labels:
        raise UsageError(f"There is nothing to learn: no span is labelled {', '.join(wanted)}.")
    annotated = [each for each in examples if each.labels is None or set(labels).intersection(each.labels)]
    sequences = tagged_sequences(annotated, labels, unit, mark_starts=task != "references")
    with needs_train_extra():
        module = importlib.import_module(f"{__package__}.{arch.removesuffix('-crf')}")
    out.mkdir(parents=True, exist_ok=True)
    learnt = module.fit(sequences, out, settings)
    write_settings(out, kind, {"arch": arch, "unit": unit, "labels": labels, **learnt})
    return out


def load(task: str, folder: Path) -> SpanTagger:
    return SpanTagger(open_model(folder, _model_kind(task)))


def predict(tagger: SpanTagger, examples: Sequence[Example]) -> list[Example]:
    """The model's own spans, without the rules that the pipeline adds."""
    return [
        Example(example.text, [LabelledSpan(*span[:3]) for span in spans], example.doc)
        for example, spans in zip(examples, tagger(as_rows(examples)), strict=True)
    ]


def _checked_arch(settings: ModelSettings) -> str:
    if settings.arch is None or settings.arch not in ARCHITECTURES:
        raise UsageError(
            f"There is no architecture {settings.arch!r} for spans. Choose from {', '.join(ARCHITECTURES)}."
        )
    for field in fields(ModelSettings):
        value = getattr(settings, field.name)
        if value is None or field.name in ("arch", "seed"):
            continue
        if field.name not in {"epochs", *_OWN_SETTINGS[settings.arch]}:
            raise UsageError(f"{flag_of(field)} does not go with --arch {settings.arch}. Leave it out.")
        if not isinstance(value, str) and not value > 0:
            raise UsageError(f"{flag_of(field)} must be above zero.")
    if settings.max_length and settings.max_length < _SHORTEST_WINDOW:
        raise UsageError(f"--max-length must be at least {_SHORTEST_WINDOW}.")
    return settings.arch


def _checked_unit(task: str, unit: str | None) -> Unit:
    if unit and task == "references":
        raise UsageError("Each reference is read by itself: leave out --unit.")
    if unit and unit not in _UNITS:
        raise UsageError(f"There is no unit {unit!r}. Choose from {', '.join(_UNITS)}.")
    return "row" if task == "references" else cast(Unit, unit or "sentence")


def _model_kind(task: str) -> str:
    if task != "references" and task not in KIND_OF_TASK:
        raise UsageError(f"Span taggers are for datasets, software and references, not for {task}.")
    return labeller.KIND if task == "references" else MODEL_KIND
