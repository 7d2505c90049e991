"""The recipe of the shipped model of section classes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pycrfsuite

from paperlode.models.linear import LinearClassifier
from paperlode.readers import read_records
from paperlode.text.sections.classifier import MODEL_FILE, SHIPPED_MODEL
from paperlode.text.sections.features import place_features, transition_feature, word_features
from paperlode.text.sections.outline import body_sections
from paperlode.training.sections.outlines import Row, flat, read_outlines, self_labelled

_CLASSES = ["introduction", "related_work", "method", "result", "conclusion"]
_UNLABELLED_SHARDS = 9  # the others are kept for benchmarks
_SETTINGS = {"c1": 0.1, "c2": 3.0, "max_iterations": 100, "feature.possible_transitions": True}


def rebuild(data: Path, out: Path | None, work: Path) -> Path:
    jats, parscit = (read_outlines(data / "sections" / f"{name}-train.jsonl.gz") for name in ("jats", "parscit"))
    folder = out or SHIPPED_MODEL
    train([*jats, *parscit * 4, *unlabelled_outlines(data)], work).save(folder / MODEL_FILE)
    return folder


def unlabelled_outlines(data: Path) -> Iterator[list[Row]]:
    for path in sorted((data / "corpus" / "bench" / "s2orc").iterdir())[:_UNLABELLED_SHARDS]:
        with path.open("rb") as file:
            yield from (self_labelled(record.paper) for record in read_records(file, path.name) if record.paper)


def train(outlines: Iterable[list[Row]], work: Path) -> LinearClassifier:
    """Each paper counts twice: with all its headings, and with those that have text."""
    trainer = pycrfsuite.Trainer(params=_SETTINGS, verbose=False)
    for outline in outlines:
        for rows in (outline, flat(outline)):
            _add_outline(trainer, rows)
    work.mkdir(parents=True, exist_ok=True)
    trainer.train(str(work / "sections.crf"))
    return _as_classifier(work / "sections.crf")


def _add_outline(trainer: pycrfsuite.Trainer, rows: list[Row]) -> None:
    sections = body_sections([row.heading for row in rows])
    labelled = [
        (sorted({*word_features(section.title.words), *place}), rows[section.position].label)
        for section, place in zip(sections, place_features(sections), strict=True)
        if rows[section.position].label in _CLASSES
    ]
    if len(labelled) > 0.7 * len(sections):
        trainer.append(*zip(*labelled, strict=True))


def _as_classifier(path: Path) -> LinearClassifier:
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    model = tagger.info()
    steps = {(transition_feature(previous), label): weight for (previous, label), weight in model.transitions.items()}
    weights: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(_CLASSES))
    for (feature, label), weight in (model.state_features | steps).items():
        if abs(weight) >= 0.01:
            weights[feature][_CLASSES.index(label)] = round(weight, 2)
    return LinearClassifier(_CLASSES, [0.0] * len(_CLASSES), dict(weights))
