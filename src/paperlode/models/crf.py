"""A linear-chain CRF on the words and shapes nearby, affixes, position, keywords and word class."""

import functools
from collections.abc import Collection, Sequence
from typing import Any

import pycrfsuite

from paperlode.errors import UsageError
from paperlode.models.folder import ModelFolder
from paperlode.models.sequences import Tagged, word_shape

CRF_FILE = "model.crfsuite"
_POSITION_BINS = 12
_REACH = 2
_KEYWORD_REACH = 5


class Features:
    def __init__(self, keywords: Collection[str] = (), spacy: str | None = None) -> None:
        self._keywords = frozenset(keywords)
        self._pipeline = _load_pipeline(spacy) if spacy else None

    def __call__(self, words: Sequence[str]) -> list[list[str]]:
        known = [_word_features(word) for word in [*[""] * _REACH, *words, *[""] * _REACH]]
        windows = zip(*(known[shift:] for shift in range(2 * _REACH + 1)), strict=False)
        features = [
            [*a[0], *b[1], *c[2], *d[3], *e[4], f"at={index * _POSITION_BINS // len(words)}"]
            for index, (a, b, c, d, e) in enumerate(windows)
        ]
        if self._keywords:
            self._add_keywords(features, words)
        if self._pipeline:
            _add_word_classes(features, _word_classes(self._pipeline, words))
        return features

    def _add_keywords(self, features: list[list[str]], words: Sequence[str]) -> None:
        for place, word in enumerate(map(str.lower, words)):
            if word in self._keywords:
                for index in range(max(place - _KEYWORD_REACH, 0), min(place + _KEYWORD_REACH + 1, len(words))):
                    features[index] += [f"keyword{place - index}", f"{'after' if place < index else 'before'}={word}"]


class Crf:
    def __init__(self, folder: ModelFolder, *, scores: bool = True) -> None:
        """Without `scores` it is faster, and every probability is 1."""
        self._features, self._scores = Features(folder.settings["keywords"], folder.settings["spacy"]), scores
        self._tagger = pycrfsuite.Tagger()
        path = folder.path / CRF_FILE
        try:
            if path.stat().st_size != folder.settings["bytes"]:  # CRFsuite would read past the end of a short file
                raise ValueError("its size has changed")
            self._tagger.open(str(path))
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot read {path} ({error}). Copy or train the model again.") from error

    def __call__(self, sequences: Sequence[Sequence[str]]) -> list[Tagged]:
        return [self._tag(words) for words in sequences]

    def _tag(self, words: Sequence[str]) -> Tagged:
        tags = self._tagger.tag(self._features(words))
        if not self._scores:
            return tags, [1.0] * len(tags)
        return tags, [self._tagger.marginal(tag, index) for index, tag in enumerate(tags)]


@functools.lru_cache(maxsize=100_000)
def _word_features(word: str) -> list[list[str]]:
    """What a word says about the tokens from two before it to two after it."""
    lower, shape = word.lower(), word_shape(word)
    features = [[f"w{offset}={lower}", f"s{offset}={shape}"] for offset in range(-_REACH, _REACH + 1)]
    for size in (1, 2, 3):
        features[_REACH] += [f"p{size}={lower[:size]}", f"e{size}={lower[-size:]}"]
    if word[1:] != lower[1:] and not word.isupper():
        features[_REACH].append("inner capital")
    return features


def _load_pipeline(name: str) -> Any:
    """Only an installed package: a model folder must not be able to name code that lies beside it."""
    import spacy

    if name not in spacy.util.get_installed_models():
        raise UsageError(f"The spaCy pipeline {name} is not installed. Install it: python -m spacy download {name}")
    return spacy.load(name, exclude=["parser", "ner", "lemmatizer"])


def _word_classes(pipeline: Any, words: Sequence[str]) -> list[str]:
    from spacy.tokens import Doc

    return [token.tag_ or token.pos_ for token in pipeline(Doc(pipeline.vocab, words=list(words)))]


def _add_word_classes(features: list[list[str]], classes: list[str]) -> None:
    padded = ["", *classes, ""]
    for index, each in enumerate(features):
        each += [f"c{offset}={padded[index + 1 + offset]}" for offset in (-1, 0, 1)]
