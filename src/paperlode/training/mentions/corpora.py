"""Labelled rows joined into papers, and the public corpora with what each one's labels can be trusted for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paperlode.paper import Block, Paper, Span
from paperlode.readers import read_records
from paperlode.training.span_files import Example, read_examples, read_json_lines

_SEPARATOR = "\n\n"
_TOKENISERS_SPACE = re.compile(r"(?<=[(\[/-]) | (?=[)\],.;:%/-]|'s\b)")
_SPACE_IN_NUMBER = re.compile(r"(?<=\d) (?=\d|[kKMD]\b)|(?<=\d \.) (?=\d)|(?<=\bv) (?=\d)")
UNLABELLED_SHARDS = ("bench/s2orc/part-00[0-8].gz", "s2orc_rebuilt/s2orc/*.gz")  # the last two shards are for timing


class LabelledPaper(NamedTuple):
    paper: Paper  # a block for each row
    spans: list[Span]


class Corpus(NamedTuple):
    file: str
    trust: dict[str, float]  # for each label that it marks, the weight of an unmarked token as a negative
    share: float = 1.0  # how often an epoch reads it
    own_habits: bool = False  # whether its labels follow other conventions than the tagger should
    tidy: bool = False  # whether to undo its tokenisation


_SOFTWARE = {"software": 1.0, "version": 1.0, "publisher": 1.0}
CORPORA = (
    Corpus("datasets/gsap.train", {"dataset": 1, "method": 1}, share=2),
    Corpus("datasets/scier.train", {"dataset": 1, "method": 1}),
    Corpus("datasets/scier.train", {"dataset": 1, "method": 1}, share=0.6, tidy=True),
    Corpus("datasets/scirex.train", {"dataset": 0.2, "method": 0.3}, share=0.4, own_habits=True, tidy=True),
    Corpus("datasets/heddes_lopez.train", {"dataset": 0.7}, own_habits=True),
    Corpus("datasets/tdmsci.train", {"dataset": 0.5}, own_habits=True),
    Corpus("datasets/bionerds.train", {"dataset": 1, "software": 1}, share=1.5),
    Corpus("datasets/rcc.train", {"dataset": 0.3}, own_habits=True),
    Corpus("datasets/biodata.train", {"dataset": 0.3}),
    Corpus("software/sofair-train", _SOFTWARE),
    Corpus("software/somesci-train", _SOFTWARE),
    Corpus("software/softcite-train", _SOFTWARE),
    Corpus("software/softcite-hard-negatives-train", {"software": 0.3}),
    Corpus("software/sofair-silver-train", {"software": 0.2}, share=0.5, own_habits=True),
)


def join_rows(examples: Iterable[Example]) -> Iterator[LabelledPaper]:
    """Adjacent rows of one document as one paper. A row without `doc` is a paper of its own."""
    for key, group in groupby(enumerate(examples), lambda row: row[0] if row[1].doc is None else str(row[1].doc)):
        rows = [example for _, example in group]
        blocks, spans, start = [], [], 0
        for row in rows:
            blocks.append(Block(start, start + len(row.text), "paragraph"))
            spans += [Span(start + each.start, start + each.end, _label(each.label, each.extra)) for each in row.spans]
            start += len(row.text) + len(_SEPARATOR)
        yield LabelledPaper(Paper(str(key), _SEPARATOR.join(row.text for row in rows), blocks), spans)


def read_corpus(data: Path, corpus: Corpus) -> list[LabelledPaper]:
    """Its papers, without those that another corpus has in a development or test file."""
    pairs = [row for _, row in read_json_lines(data / "datasets" / "same_paper.jsonl.gz")]
    held_out = {row[side] for row in pairs if {row["a_split"], row["b_split"]} - {"train", "partial"} for side in "ab"}
    rows = (row for row in read_examples(data / f"{corpus.file}.jsonl.gz") if row.doc not in held_out)
    return list(join_rows(map(_untokenised, rows) if corpus.tidy else rows))


def read_unlabelled(data: Path) -> Iterator[Paper]:
    for path in (path for pattern in UNLABELLED_SHARDS for path in sorted((data / "corpus").glob(pattern))):
        with path.open("rb") as file:
            yield from (record.paper for record in read_records(file, str(path)) if record.paper)


def _label(label: str, extra: dict[str, object]) -> str:
    return "unnamed" if extra.get("kind") == "implicit" else label


def _untokenised(row: Example) -> Example:
    gaps: Sequence[int] = sorted(
        {match.start() for pattern in (_TOKENISERS_SPACE, _SPACE_IN_NUMBER) for match in pattern.finditer(row.text)}
    )
    for span in row.spans:
        span.start, span.end = (offset - int(np.searchsorted(gaps, offset)) for offset in (span.start, span.end))
    row.text = "".join(row.text[gap + 1 : stop] for gap, stop in zip([-1, *gaps], [*gaps, None], strict=True))
    return row
