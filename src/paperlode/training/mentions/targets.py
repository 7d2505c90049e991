"""From a corpus's spans to what each token should be, and how far to believe it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paperlode.mentions.hits import Hit
from paperlode.mentions.tagging.encoding import Encoding, Indices, longest_hits
from paperlode.mentions.tagging.names import KINDS
from paperlode.models.spans import token_range
from paperlode.paper import Span
from paperlode.text.tokens import Tokens
from paperlode.training.mentions.corpora import Corpus

LABELS = (*KINDS, "method", "version", "publisher")  # the last three only help the network to learn
BEGINS, GOES_ON, INSIDE = slice(0, 2), slice(2, 4), slice(4, 4 + len(LABELS))
OUTPUTS = INSIDE.stop
FOUND, UNSURE, NOT = "found:", "unsure:", "not:"  # before a kind, the labels of spans that no annotator marked
_SYNONYMS = {"material": "dataset", "package": "software", "ml_model": "method", "model_architecture": "method"}
_UNMARKED_KIND_TRUST, _GUESS_TRUST = 0.3, 0.5
_PADDING = re.compile(r"(?:the )?(.+?)(?: (?:[dD]ata ?sets?|databases?|corpus|corpora|benchmarks?))?", re.DOTALL)
_PLAIN_WORDS_AROUND = re.compile(r"(?:[a-z-]+\s)*(.*?[A-Z].*?)(?:\s[a-z-]+)*", re.DOTALL)
_UNNAMED = re.compile(r"codes?|scripts?|packages?|software|pipeline|program|library")
_NAME = r"((?:\b[a-z]*+[A-Z][\w-]{0,40}+\s++){1,6}|\b[A-Z]\w++(?=\s*\())(?:\(\w+\)\s*)?"
_CUES = {
    "dataset": re.compile(_NAME + r"(?i:data ?(?:base|set|bank)|corp(?:us|ora)\b|survey|repository|regist|archive)"),
    "software": re.compile(_NAME + r"(?i:software|package|tool|library|program\b|parser|tagger|implementation)"),
}


class Targets(NamedTuple):
    """A row for each token. For each kind: a name begins here, and goes on after it. For each label: one covers it."""

    values: NDArray[np.float32]
    weights: NDArray[np.float32]

    def mark(self, label: int, first: int, stop: int, weight: float = 1.0) -> None:
        columns = [INSIDE.start + label]
        if label < len(KINDS):
            self.trust(1 - label, slice(first, stop), _GUESS_TRUST)
            columns += [BEGINS.start + label, GOES_ON.start + label]
        self.values[first:stop, columns] = 1
        self.weights[first:stop, columns] = weight
        if label < len(KINDS):
            self.values[first + 1 : stop, BEGINS.start + label] = self.values[stop - 1, GOES_ON.start + label] = 0

    def trust(self, label: int, tokens: slice | Indices, weight: float) -> None:
        """Set how sure it is that the tokens are outside the label."""
        self.weights[tokens, INSIDE.start + label] = weight
        if label < len(KINDS):
            self.weights[tokens, BEGINS.start + label] = weight

    @property
    def in_name(self) -> NDArray[np.bool_]:
        return np.asarray((self.values[:, INSIDE][:, : len(KINDS)] > 0.5).any(1))


def make_targets(text: str, encoding: Encoding, spans: Sequence[Span], corpus: Corpus, hits: Sequence[Hit]) -> Targets:
    """Where the corpus may have left names unmarked, catalogue `hits` and cue words say what not to learn from."""
    tokens = encoding.tokens
    targets = Targets(*np.zeros((2, len(tokens), OUTPUTS), np.float32))
    for index, label in enumerate(LABELS):
        targets.trust(index, slice(None), corpus.trust.get(label, _UNMARKED_KIND_TRUST if label in KINDS else 0))
    incomplete = [kind for kind in KINDS if corpus.trust.get(kind, 0) < 1]
    for kind in incomplete:
        targets.trust(KINDS.index(kind), _suspects(text, encoding, kind, hits), 0)
    for span, kept in _cleaned(text, spans, corpus):
        index, (first, stop) = LABELS.index(span.label), token_range(tokens, *kept)
        if corpus.own_habits and span.label in KINDS:
            targets.trust(index, slice(*token_range(tokens, span.start, span.end)), 0)
        if first < stop:
            targets.mark(index, first, stop)
    clear = [hit for hit in hits if not hit.from_user and not hit.ambiguous]
    catalogued = [Span(hit.start, hit.end, FOUND + kind) for kind in incomplete for hit in longest_hits(clear, kind)]
    _add_guesses(targets, tokens, [*spans, *catalogued])
    return targets


def _add_guesses(targets: Targets, tokens: Tokens, spans: Sequence[Span]) -> None:
    """Spans that no annotator marked give way to those that one did, and to earlier guesses."""
    is_taken = targets.in_name
    for span in spans:
        guess, _, kind = span.label.rpartition(":")
        if kind in KINDS and guess and not is_taken[place := slice(*token_range(tokens, span.start, span.end))].any():
            if span.label.startswith(FOUND):
                targets.mark(LABELS.index(kind), place.start, place.stop, _GUESS_TRUST)
                is_taken[place] = True
            else:
                targets.trust(LABELS.index(kind), place, float(span.label.startswith(NOT)))


def _cleaned(text: str, spans: Sequence[Span], corpus: Corpus) -> Iterator[tuple[Span, tuple[int, int]]]:
    """Each span that has one of LABELS, with the part of it that is the name. That part may be empty."""
    for span in spans:
        label = _SYNONYMS.get(span.label, span.label)
        if label not in corpus.trust or _UNNAMED.fullmatch(text, span.start, span.end):
            continue
        kept = span.start, span.end
        if label == "dataset":
            for pattern in (_PADDING, _PLAIN_WORDS_AROUND) if corpus.own_habits else (_PADDING,):
                kept = match.span(1) if (match := pattern.fullmatch(text, *kept)) else (0, 0)
        yield span._replace(label=label), kept


def _suspects(text: str, encoding: Encoding, kind: str, hits: Sequence[Hit]) -> Indices:
    """Tokens that may be in an unmarked name: catalogue hits, and all uses of the words before a cue word."""
    tokens, word_of = encoding.tokens, encoding.word_of
    is_hit, is_cued = np.zeros((2, len(word_of)), np.bool_)
    for match in longest_hits(hits, kind):
        is_hit[slice(*token_range(tokens, match.start, match.end))] = True
    for cue in _CUES[kind].finditer(text):
        is_cued[slice(*token_range(tokens, *cue.span()))] = True
    is_odd = np.array(
        [not text[tokens.starts[i] + 1 : tokens.ends[i]].islower() for i in np.flatnonzero(is_cued)], np.bool_
    )
    is_odd &= (tokens.ends - tokens.starts)[is_cued] > 2
    return np.flatnonzero(is_hit | is_cued | np.isin(word_of, word_of[is_cued][is_odd]))
