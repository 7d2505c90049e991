"""The recipe of the shipped tagger: a lexicon, a teacher on labelled papers, then a student on its guesses as well."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import torch

from paperlode.mentions.hits import Kind
from paperlode.mentions.tagging.cascade import MODEL_KIND, SHIPPED_MODEL, Cascade
from paperlode.mentions.tagging.lexicon import LEXICON_FILE, Lexicon
from paperlode.models.folder import write_settings
from paperlode.resources import Resources
from paperlode.training.loop import Schedule
from paperlode.training.mentions import fitting
from paperlode.training.mentions.corpora import CORPORA, Corpus, LabelledPaper, join_rows, read_corpus, read_unlabelled
from paperlode.training.mentions.judging import fit_judge
from paperlode.training.mentions.known_names import KNOWN_NAMES_FILE, write_known_names
from paperlode.training.mentions.networks import Reader, Scout, Shape
from paperlode.training.mentions.self_training import with_guesses
from paperlode.training.span_files import read_examples

SHAPE = Shape("1rp1r")
UNLABELLED = Corpus("unlabelled", {}, share=0.2)
SETTINGS = {"shape": SHAPE._asdict(), "scout_threshold": -0.5, "thresholds": {"dataset": 0.3, "software": 0.3}}
_DEVELOPMENT: dict[Kind, tuple[str, ...]] = {
    "dataset": ("datasets/gsap.dev", "datasets/scier.dev"),
    "software": ("software/sofair-dev", "software/somesci-dev", "software/softcite-dev"),
}

Labelled = Iterable[tuple[Corpus, LabelledPaper]]


class Stage(NamedTuple):
    name: str
    epochs: int
    rate: float
    scout: Schedule


TEACHER = Stage("teacher", 10, 4e-3, Schedule(3000, 5e-3))
STUDENT = Stage("student", 18, 3e-3, Schedule(3000, 3e-3))


def rebuild(data: Path, out: Path | None, work: Path) -> Path:
    """Each stage that `work` already holds is reused."""
    labelled = [(corpus, paper) for corpus in CORPORA for paper in read_corpus(data, corpus)]
    if not (work / LEXICON_FILE).exists():
        _make_lexicon(data, labelled).save(work)
    teacher = _train(TEACHER, data, labelled, work)
    student = _train(STUDENT, data, _with_guesses(data, labelled, teacher), work, teacher)
    out = out or SHIPPED_MODEL
    shutil.copytree(student, out, ignore=shutil.ignore_patterns(*fitting.CHECKPOINTS), dirs_exist_ok=True)
    write_settings(out, MODEL_KIND, _judged(student, data))
    return out


def _make_lexicon(data: Path, labelled: Labelled) -> Lexicon:
    from paperlode.training.mentions.name_lists import learn_name_weights, read_name_lists
    from paperlode.training.mentions.word_vectors import learn_word_vectors  # slow to import

    unlabelled = list(read_unlabelled(data))
    texts = ["\n".join(paper.text[block.start : block.end] for block in paper.blocks) for paper in unlabelled]
    texts += {(corpus.file, paper.id): paper.text for corpus, (paper, _) in labelled}.values()
    name_weights = learn_name_weights(read_name_lists(data / "catalogs"), (paper.text for paper in unlabelled[::3]))
    return Lexicon.of(*learn_word_vectors(texts), name_weights)


def _with_guesses(data: Path, labelled: Labelled, teacher: Path) -> Labelled:
    model = Cascade(teacher)
    unlabelled = ((UNLABELLED, LabelledPaper(paper, [])) for paper in read_unlabelled(data))
    return ((corpus, with_guesses(paper, corpus, model)) for corpus, paper in chain(labelled, unlabelled))


def _train(stage: Stage, data: Path, papers: Labelled, work: Path, start: Path | None = None) -> Path:
    if ((folder := work / stage.name) / KNOWN_NAMES_FILE).exists():
        return folder
    scout, reader, lexicon = fitting.load_networks(start) if start else _new_networks(Lexicon.load(work))
    lexicon.save(folder)
    larger = Resources((("datasets", data / "catalogs" / "pwc_datasets.json.gz"),))
    papers = [(corpus, labelled) for corpus, labelled in papers if labelled.paper.text.strip()]
    samples = [fitting.make_sample(labelled, corpus, lexicon, larger) for corpus, labelled in papers]
    fitting.fit_scout(scout, samples, lexicon, stage.scout, folder)
    fitting.fit_reader(reader, scout, samples, lexicon, stage.epochs, stage.rate, folder)
    write_settings(folder, MODEL_KIND, SETTINGS)
    write_settings(folder, MODEL_KIND, _judged(folder, data))
    write_known_names(folder, (name for _, labelled in papers for name in fitting.names_in(labelled)))
    return folder


def _new_networks(lexicon: Lexicon) -> tuple[Scout, Reader, Lexicon]:
    torch.manual_seed(0)
    return Scout(lexicon.vectors.shape[1]), Reader(lexicon.vectors.shape[1], SHAPE), lexicon


def _judged(folder: Path, data: Path) -> dict[str, Any]:
    return SETTINGS | {"judge": fit_judge(Cascade(folder), _development(data))}


def _development(data: Path) -> Iterator[tuple[Kind, LabelledPaper]]:
    for kind, files in _DEVELOPMENT.items():
        for file in files:
            yield from ((kind, paper) for paper in join_rows(read_examples(data / f"{file}.jsonl.gz")))
