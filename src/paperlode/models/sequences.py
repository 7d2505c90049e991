"""Texts as the sequences of words that a span tagger reads, and its tags as spans of those texts."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from paperlode.text.sentences import split_sentences
from paperlode.text.tokens import tokenize

Unit = Literal["row", "sentence", "section", "window"]
Tagged = tuple[Sequence[str], Sequence[float]]  # each word's tag, and that tag's probability
OUTSIDE = "O"


class Row(NamedTuple):
    text: str
    paper: Hashable = None  # a row without one stands alone
    section: Hashable = None


class Passage(NamedTuple):
    """For each word: itself, its row, and where it starts in that row."""

    words: list[str]
    rows: list[int]
    starts: list[int]


class Found(NamedTuple):
    start: int
    end: int
    label: str
    score: float


def passages(rows: Sequence[Row], unit: Unit) -> list[Passage]:
    """A section joins the adjacent rows of one paper and section. Windows are later cut from the whole paper."""

    def group(index: int) -> Hashable:
        row = rows[index]
        if unit in ("row", "sentence") or row.paper is None:
            return index
        return row.paper, row.section if unit == "section" else None

    joined = [_passage(rows, list(indices)) for _, indices in groupby(range(len(rows)), group)]
    joined = [passage for passage in joined if passage.words]
    return [part for each in joined for part in _sentences(each, rows)] if unit == "sentence" else joined


def add_spans(found: Sequence[list[Found]], passage: Passage, tagged: Tagged) -> None:
    """Append to each row's list. A span opens at `B-` or a new label, and has the score of its least certain word."""
    previous = (-1, OUTSIDE)
    for word, row, start, tag, score in zip(*passage, *tagged, strict=True):
        label = tag[2:]
        if label and tag[0] == "I" and (row, label) == previous:
            last = found[row][-1]
            found[row][-1] = Found(last.start, start + len(word), label, min(score, last.score))
        elif label:
            found[row].append(Found(start, start + len(word), label, score))
        previous = row, label


def word_shape(word: str) -> str:
    """Digits, capitals, a capital and small letters, other letters, or else the symbol itself; and the length."""
    tests = (("0", str.isdigit), ("A", str.isupper), ("Aa", str.istitle), ("a", str.isalpha))
    return next((kind for kind, test in tests if test(word)), word) + str(min(len(word), 5))


def _passage(rows: Sequence[Row], indices: Sequence[int]) -> Passage:
    passage = Passage([], [], [])
    for index in indices:
        text = rows[index].text.encode(errors="replace").decode()  # taggers refuse a lone surrogate; offsets stay
        tokens = tokenize(text)
        starts = tokens.starts.tolist()
        passage.words.extend([text[start:end] for start, end in zip(starts, tokens.ends.tolist(), strict=True)])
        passage.rows.extend([index] * len(starts))
        passage.starts.extend(starts)
    return passage


def _sentences(passage: Passage, rows: Sequence[Row]) -> Iterator[Passage]:
    text = rows[passage.rows[0]].text
    firsts = {bisect_left(passage.starts, start) for start, _ in split_sentences(text, 0, len(text))}
    for first, stop in pairwise(sorted({0, *firsts, len(passage.words)})):
        yield Passage(passage.words[first:stop], passage.rows[first:stop], passage.starts[first:stop])
