"""The recipe of the shipped tagger: a lexicon, a teacher on labelled papers, then a student on its guesses as well."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import torch

from paperlode.mentions.hits import Kind
from paperlode.mentions.tagging.cascade import MODEL_KIND, SHIPPED_MODEL, Cascade
from paperlode.mentions.tagging.lexicon import LEXICON_FILE, Lexicon
from paperlode.models.folder import SETTINGS_FILE, write_settings
from paperlode.resources import Resources
from paperlode.training.loop import Schedule
from paperlode.training.mentions import fitting
from paperlode.training.mentions.corpora import CORPORA, Corpus, LabelledPaper, join_rows, read_corpus, read_unlabelled
from paperlode.training.mentions.judging import fit_judge
from paperlode.training.mentions.known_names import write_known_names
from paperlode.training.mentions.networks import Reader, Scout, Shape
from paperlode.training.mentions.self_training import listed_names, with_guesses
from paperlode.training.span_files import read_examples

TEACHER, TEACHER_EPOCHS = Shape("1rp1r"), 7
STUDENT, STUDENT_EPOCHS = Shape("124p12"), 12
UNLABELLED = Corpus("unlabelled", {}, share=0.3)
THRESHOLDS = {"dataset": 0.4, "software": 0.35}
SCOUT_THRESHOLD = -1.0
_DEVELOPMENT: dict[Kind, tuple[str, ...]] = {
    "dataset": ("datasets/gsap.dev", "datasets/scier.dev"),
    "software": ("software/sofair-dev", "software/somesci-dev", "software/softcite-dev"),
}

Labelled = Sequence[tuple[Corpus, LabelledPaper]]


def rebuild(data: Path, out: Path | None, work: Path) -> Path:
    """Each stage that `work` already holds is reused."""
    student = work / "student"
    labelled = read_labelled(data)
    teacher = Cascade(train_teacher(data, labelled, work))
    papers = chain(labelled, ((UNLABELLED, LabelledPaper(paper, [])) for paper in read_unlabelled(data)))
    guessed = [(corpus, with_guesses(paper, corpus, teacher)) for corpus, paper in papers]
    _train(data, guessed, STUDENT, STUDENT_EPOCHS, work, student)
    shutil.copytree(
        student, out or SHIPPED_MODEL, ignore=shutil.ignore_patterns(*fitting.CHECKPOINTS), dirs_exist_ok=True
    )
    return out or SHIPPED_MODEL


def read_labelled(data: Path) -> Labelled:
    return [(corpus, paper) for corpus in CORPORA for paper in read_corpus(data, corpus)]


def train_teacher(data: Path, labelled: Labelled, work: Path) -> Path:
    if not (work / LEXICON_FILE).exists():
        _make_lexicon(data, labelled).save(work)
    if not (work / "teacher" / SETTINGS_FILE).exists():
        _train(data, labelled, TEACHER, TEACHER_EPOCHS, work, work / "teacher")
    return work / "teacher"


def _make_lexicon(data: Path, labelled: Labelled) -> Lexicon:
    from paperlode.training.mentions.name_lists import learn_name_weights, read_name_lists
    from paperlode.training.mentions.word_vectors import learn_word_vectors  # slow to import

    unlabelled = list(read_unlabelled(data))
    texts = ["\n".join(paper.text[block.start : block.end] for block in paper.blocks) for paper in unlabelled]
    texts += {(corpus.file, paper.id): paper.text for corpus, (paper, _) in labelled}.values()
    name_weights = learn_name_weights(read_name_lists(data / "catalogs"), (paper.text for paper in unlabelled[::3]))
    return Lexicon.of(*learn_word_vectors(texts), name_weights)


def _train(data: Path, papers: Labelled, shape: Shape, epochs: int, work: Path, folder: Path) -> None:
    lexicon = Lexicon.load(work)
    lexicon.save(folder)
    larger = Resources((("datasets", data / "catalogs" / "pwc_datasets.json.gz"),))
    samples = [
        fitting.make_sample(paper, corpus, lexicon, larger) for corpus, paper in papers if paper.paper.text.strip()
    ]
    torch.manual_seed(0)
    scout, reader = Scout(lexicon.vectors.shape[1]), Reader(lexicon.vectors.shape[1], shape)
    fitting.fit_scout(scout, samples, lexicon, Schedule(3000, 5e-3), folder)
    fitting.fit_reader(reader, scout, samples, lexicon, epochs, 4e-3, folder)
    write_known_names(folder, chain(listed_names(), *(fitting.names_in(paper) for _, paper in papers)))
    settings = {"shape": shape._asdict(), "scout_threshold": SCOUT_THRESHOLD, "thresholds": THRESHOLDS}
    write_settings(folder, MODEL_KIND, settings)
    write_settings(folder, MODEL_KIND, settings | {"judge": fit_judge(Cascade(folder), _development(data))})


def _development(data: Path) -> Iterator[tuple[Kind, LabelledPaper]]:
    for kind, files in _DEVELOPMENT.items():
        for file in files:
            yield from ((kind, paper) for paper in join_rows(read_examples(data / f"{file}.jsonl.gz")))
