"""What the tagger knows of words and names without their context. Fine-tuning leaves it as it is."""

from dataclasses import dataclass, fields
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from paperlode.errors import UsageError
from paperlode.models.features import Hashes, SliceHasher, TokenFeatures, to_buckets
from paperlode.text.tokens import SYMBOL, UPPER, Tokens, tokenize

LEXICON_FILE = "lexicon.npz"
UNKNOWN = 0  # the row of a word that the lexicon lacks
INT8_STEP = np.float32(1 / 24)
LIKENESSES = ("software", "possibly software", "dataset", "method or task")
_SALTS = np.array([0x2545F4914F6CDD1D, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD1342543DE82EF95], np.uint64)
_AFFIX = 4


def gather(tokens: Tokens, chosen: NDArray[np.intp]) -> Tokens:
    """The chosen tokens, with nothing between them."""
    lengths = tokens.ends[chosen] - tokens.starts[chosen]
    ends = np.cumsum(lengths)
    characters = np.arange(lengths.sum()) + np.repeat(tokens.ends[chosen] - ends, lengths)
    return Tokens(tokens.codes.take(characters), tokens.classes.take(characters), ends - lengths, ends)


class Spellings:
    """Runs of a text's tokens, read without case, spaces and punctuation."""

    def __init__(self, tokens: Tokens, chosen: NDArray[np.intp]) -> None:
        """Runs are counted in the `chosen` tokens alone."""
        self.is_symbol = tokens.classes[tokens.starts[chosen]] == SYMBOL
        words = gather(tokens, chosen[~self.is_symbol])
        self._offsets = np.append(0, words.ends)[np.append(0, np.cumsum(~self.is_symbol))]
        self._hasher = SliceHasher(words.codes | (words.classes == UPPER) * np.uint32(32))

    def keys(self, firsts: NDArray[np.intp], stops: NDArray[np.intp]) -> Hashes:
        return self._hasher(self._offsets[firsts], self._offsets[stops])

    def features(self, firsts: NDArray[np.intp], stops: NDArray[np.intp], buckets: int) -> NDArray[np.int64]:
        """A column for each run: its whole spelling, hashed in several ways, then its beginning and its end."""
        starts, ends = self._offsets[firsts], self._offsets[stops]
        prefixes = self._hasher(starts, np.minimum(starts + _AFFIX, ends))
        suffixes = self._hasher(np.maximum(ends - _AFFIX, starts), ends)
        hashes = np.vstack([_SALTS[:, None] * self._hasher(starts, ends), prefixes, ~suffixes])
        return to_buckets(hashes, buckets).view(np.int64)


@dataclass(frozen=True)
class Lexicon:
    hashes: Hashes  # of its words, sorted
    rows: NDArray[np.int32]  # each hash's row of `vectors`; the commonest words come first
    vectors: NDArray[np.int8]
    name_weights: NDArray[np.int8]  # of a linear model from the features of a spelling to LIKENESSES

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        try:
            with np.load(folder / LEXICON_FILE) as arrays:
                return cls(*(arrays[field.name] for field in fields(cls)))
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise UsageError(f"Cannot read {folder / LEXICON_FILE} ({error}). Copy or train it again.") from error

    @classmethod
    def of(cls, words: list[str], vectors: NDArray[np.float32], name_weights: NDArray[np.float32]) -> "Lexicon":
        """Each word is one token, and the commonest come first."""
        hashes = TokenFeatures(tokenize(" ".join(words))).word
        order, table = np.argsort(hashes), np.vstack([np.zeros_like(vectors[:1]), vectors])
        table, name_weights = (np.round(each / INT8_STEP).clip(-127, 127) for each in (table, name_weights))
        return cls(hashes[order], (order + 1).astype(np.int32), table.astype(np.int8), name_weights.astype(np.int8))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / LEXICON_FILE, **vars(self))

    def rows_of(self, hashes: Hashes) -> NDArray[np.int32]:
        places = self.hashes.searchsorted(hashes)
        is_known = self.hashes.take(places, mode="clip") == hashes
        return np.asarray(self.rows.take(places, mode="clip") * is_known)

    def likeness(self, spellings: Spellings, firsts: NDArray[np.intp], stops: NDArray[np.intp]) -> NDArray[np.float32]:
        """For each run, the probability of each of LIKENESSES."""
        weights = self.name_weights.take(spellings.features(firsts, stops, len(self.name_weights)), 0)
        return np.asarray(0.5 + 0.5 * np.tanh(weights.sum(0, np.int16) * (INT8_STEP / 2)), np.float32)
