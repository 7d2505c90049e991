"""A linear-chain CRF for references, with ordinary features, written for speed."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path

import pycrfsuite

from paperlode.training.span_files import Example, LabelledSpan

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_POSITION_BINS = 12
_REACH = 2


def train_crf(examples: Iterable[Example], path: Path, iterations: int = 60) -> None:
    trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.05, "c2": 0.05, "max_iterations": iterations}, verbose=False)
    for example in examples:
        tokens = list(_TOKEN.finditer(example.text))
        trainer.append(_features([token[0] for token in tokens]), [_tag(token, example.spans) for token in tokens])
    trainer.train(str(path))


class ReferenceCrf:
    def __init__(self, path: Path) -> None:
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open(str(path))

    def __call__(self, text: str) -> Example:
        tokens = list(_TOKEN.finditer(text))
        spans: list[LabelledSpan] = []
        previous = "O"
        for token, tag in zip(tokens, self._tagger.tag(_features([token[0] for token in tokens])), strict=True):
            if tag != "O" and tag == previous:
                spans[-1].end = token.end()
            elif tag != "O":
                spans.append(LabelledSpan(*token.span(), tag))
            previous = tag
        return Example(text, spans)


def _tag(token: re.Match[str], spans: list[LabelledSpan]) -> str:
    return next((span.label for span in spans if span.start <= token.start() < span.end), "O")


@functools.lru_cache(maxsize=100_000)
def _word_features(word: str) -> list[list[str]]:
    """What a word says about the tokens from two before it to two after it."""
    lower = word.lower()
    kind = (
        "0"
        if word.isdigit()
        else "A"
        if word.isupper()
        else "Aa"
        if word.istitle()
        else "a"
        if word.isalpha()
        else word
    )
    shape = f"{kind}{min(len(word), 5)}"
    features = [[f"w{offset}={lower}", f"s{offset}={shape}"] for offset in range(-_REACH, _REACH + 1)]
    features[_REACH] += [f"p{size}={lower[:size]}" for size in (1, 2, 3)] + [
        f"e{size}={lower[-size:]}" for size in (1, 2, 3)
    ]
    return features


def _features(words: list[str]) -> list[list[str]]:
    known = [_word_features(word) for word in [*[""] * _REACH, *words, *[""] * _REACH]]
    windows = zip(*(known[shift:] for shift in range(2 * _REACH + 1)), strict=False)
    return [
        [*a[0], *b[1], *c[2], *d[3], *e[4], f"at={index * _POSITION_BINS // len(words)}"]
        for index, (a, b, c, d, e) in enumerate(windows)
    ]
