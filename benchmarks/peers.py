"""What paperlode's speed is compared with: the floor, plain CRFs with regexes, and bert-base."""

import re
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import msgspec
import pycrfsuite
from isal import igzip
from measuring import DATA, UNSEEN

import paperlode
from paperlode.paper import Paper
from paperlode.training.span_files import read_examples

_TOKEN = re.compile(r"\w+|[^\w\s]")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")
_SHAPES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "x" * 26 + "X" * 26 + "d" * 10
)
_CUES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:genbank|pdb|protein data bank|geo|gene expression omnibus|arrayexpress|zenodo|dryad|figshare)\b",
        r"\baccession\b",
        r"\b(?:GSE\d+|E-\w{4}-\d+|[A-Z]{2}\d{6}|PRJ\w\w\d+)\b",
        r"https?://\S+",
        r"\b(?:deposited|submitted|uploaded|available)\b",
    )
]


def _features(words: list[str]) -> list[list[str]]:
    """Word, shape and affixes, and the words and shapes two to each side."""
    padded = ["", "", *words, "", ""]
    lower, shapes = [word.lower() for word in padded], [word[:6].translate(_SHAPES) for word in padded]
    return [
        [
            "w=" + lower[i], "s=" + shapes[i], "p2=" + lower[i][:2],
            "p3=" + lower[i][:3], "x2=" + lower[i][-2:], "x3=" + lower[i][-3:],
            "w-2=" + lower[i - 2], "w-1=" + lower[i - 1], "w+1=" + lower[i + 1], "w+2=" + lower[i + 2],
            "s-2=" + shapes[i - 2], "s-1=" + shapes[i - 1], "s+1=" + shapes[i + 1], "s+2=" + shapes[i + 2],
        ]
        for i in range(2, len(words) + 2)
    ]  # fmt: skip


def _trained(file: str, labels: set[str] | None, folder: Path) -> pycrfsuite.Tagger:
    """Briefly trained: a tagger's speed depends on its features and labels, not on how good its weights are."""
    trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.05, "max_iterations": 15}, verbose=False)
    for example in islice((each for each in read_examples(DATA / file) if each.spans), 1000):
        tokens = list(_TOKEN.finditer(example.text))
        spans = [span for span in example.spans if labels is None or span.label in labels]
        inside = [next((span for span in spans if span.start <= token.start() < span.end), None) for token in tokens]
        tags = [
            ("B-" if span.start == token.start() else "I-") + span.label if span else "O"
            for token, span in zip(tokens, inside, strict=True)
        ]
        trainer.append(_features([token[0] for token in tokens]), tags)
    trainer.train(path := str(folder / Path(file).name))
    tagger = pycrfsuite.Tagger()
    tagger.open(path)
    return tagger


def _paragraphs(paper: Paper) -> Iterator[str]:
    return (paper.text[block.start : block.end] for block in paper.blocks if block.kind == "paragraph")


def _rate(papers: list[Paper], work: Callable[[Paper], object]) -> float:
    started = time.process_time()
    for paper in papers:
        work(paper)
    return len(papers) / (time.process_time() - started)


def floor() -> float:
    started = time.process_time()
    count = sum(1 for path in UNSEEN for line in igzip.open(path) if msgspec.json.decode(line))
    return count / (time.process_time() - started)


def fast_peer(folder: Path) -> float:
    """Papers a CPU-second, reading not counted."""
    datasets = _trained("datasets/gsap.train.jsonl.gz", {"dataset"}, folder)
    software = _trained("software/softcite-train.jsonl.gz", {"software", "version", "publisher", "url"}, folder)
    references = _trained("references/grobid.train.jsonl.gz", None, folder)

    def extract(paper: Paper) -> None:
        for paragraph in _paragraphs(paper):
            features = pycrfsuite.ItemSequence(_features(_TOKEN.findall(paragraph)))
            datasets.tag(features)
            software.tag(features)
            for cue in _CUES:
                cue.findall(paragraph)
        for entry in paper.entries:
            references.tag(_features(_TOKEN.findall(paper.text[entry.start : entry.end])))

    return _rate(list(paperlode.read(*UNSEEN)), extract)


def accurate_peer(sample: int = 3) -> float:
    """Papers a CPU-second for one task, in bfloat16."""
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-cased")
    model = AutoModel.from_pretrained("google-bert/bert-base-cased", dtype=torch.bfloat16)

    def encode(paper: Paper) -> None:
        sentences = sorted(
            (each for paragraph in _paragraphs(paper) for each in _SENTENCE_END.split(paragraph)), key=len
        )
        for start in range(0, len(sentences), 16):
            model(**tokenizer(sentences[start : start + 16], padding=True, truncation=True, return_tensors="pt"))

    with torch.inference_mode():
        return _rate(list(islice(paperlode.read(UNSEEN[0]), sample)), encode)
