"""All of a catalogue's patterns, searched in one pass.

A fingerprint of a stretch of text is the sum of a random number for each of its characters, so one running sum gives
the fingerprint of any run of tokens. Runs grow a token at a time while they could still become a name, and only where
one has a name's fingerprint does that entity's regular expression run.
"""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from paperlode.catalogs.entity import Entity, name_key
from paperlode.catalogs.patterns import SEPARATORS, entity_pattern, fewest_capitals, openings, searched_names
from paperlode.text.document import Document
from paperlode.text.tokens import Tokens, tokenize

_SLOT_SHIFT = 42  # a fingerprint's top 22 bits choose its slot
_COUNT_BITS = 16  # its lowest bits count capitals, and the others ignore case
_COUNT_MASK = (1 << _COUNT_BITS) - 1
_PREFIX, _CAPITALISED_NAME, _ANY_NAME = 1, 2, 4
_FIRST, _LAST = 7, 13  # shifts that give a character another value at each edge of a name
_FOLDS_TO_ASCII = {"\u212a": "k", "ſ": "s", "İ": "i", "ı": "i"}


class Match(NamedTuple):
    start: int
    end: int
    entity: Entity
    ambiguous: bool  # an ordinary word, a very short name, a made-up acronym, or marked in the catalogue


class Matcher:
    def __init__(self, entities: Sequence[Entity], *, acronyms: bool = True) -> None:
        self._entities, self._acronyms = entities, acronyms
        self._patterns: dict[int, regex.Pattern[str]] = {}
        self._is_ambiguous = functools.lru_cache(1 << 14)(self._judge_spelling)
        spellings, owners, capitals = [], [], []
        for index, entity in enumerate(entities):
            for name in searched_names(entity, acronyms):
                for opening in openings(name):
                    spellings.append(opening.strip(SEPARATORS))
                    owners.append(index)
                    capitals.append(fewest_capitals(name))
        self._longest = max(map(len, spellings), default=0)
        self._index(spellings, np.array(owners, np.intp), np.array(capitals, np.uint64))

    def find(self, text: str, tokens: Tokens | None = None) -> list[Match]:
        """What each entity's pattern finds alone, by start and then longest first. Matches may overlap.

        Given the tokens of some regions of the text, only matches that start in those are found.
        """
        matches = []
        searched_to: dict[int, int] = {}
        for start, index in self._candidates(tokenize(text) if tokens is None else tokens):
            if start >= searched_to.get(index, 0) and (match := self._pattern(index).match(text, start)):
                searched_to[index] = match.end()
                matches.append(Match(start, match.end(), self._entities[index], self._is_ambiguous(index, match[0])))
        return sorted(matches, key=lambda match: (match.start, -match.end))

    def find_in(self, document: Document) -> list[Match]:
        """The matches that lie inside one of the paper's blocks."""
        matches = self.find(document.text, document.tokens)
        return [each for each in matches if (block := document.block_at(each.start)) and each.end <= block.end]

    def _index(self, spellings: list[str], owners: NDArray[np.intp], capitals: NDArray[np.uint64]) -> None:
        lengths = np.fromiter(map(len, spellings), np.intp, len(spellings))
        codes = np.frombuffer("".join(spellings).encode("utf-32-le", "surrogatepass"), np.uint32)
        sums, ends = _running_sums(codes), np.cumsum(lengths)
        origins = sums[ends - lengths] - _edge_values(codes[ends - lengths], _FIRST)
        prints = sums[ends] - origins
        self._slots = np.zeros(1 << (64 - _SLOT_SHIFT), np.uint8)
        self._slots[_slot(sums[1:] - np.repeat(origins, lengths))] = _PREFIX
        self._slots[_slot(prints[capitals > 0])] |= _CAPITALISED_NAME
        self._slots[_slot(prints[capitals == 0])] |= _ANY_NAME
        prints += _edge_values(codes[ends - 1], _LAST)
        order = np.argsort(prints)
        self._keys, self._owners, self._capitals = prints[order] >> _COUNT_BITS, owners[order], capitals[order]

    def _candidates(self, tokens: Tokens) -> list[tuple[int, int]]:
        """Offsets in order, each with the index of an entity that may match there."""
        starts, prints = self._runs(tokens)
        first = np.searchsorted(self._keys, prints >> _COUNT_BITS)
        counts = np.searchsorted(self._keys, prints >> _COUNT_BITS, "right") - first
        runs = np.repeat(np.arange(len(first)), counts)
        names = first[runs] + np.arange(len(runs)) - (np.cumsum(counts) - counts)[runs]
        kept = (prints[runs] & _COUNT_MASK) >= self._capitals[names]
        return sorted(set(zip(starts[runs[kept]].tolist(), self._owners[names[kept]].tolist(), strict=True)))

    def _runs(self, tokens: Tokens) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
        """The offsets and fingerprints of runs of tokens whose slot holds a name."""
        sums = _running_sums(tokens.codes)
        values = sums[tokens.ends] - sums[tokens.starts]
        visible = np.flatnonzero(values)
        starts, values = tokens.starts[visible], values[visible]
        prints = values + _edge_values(tokens.codes[starts], _FIRST)
        firsts = np.arange(len(values))
        levels = [(firsts[:0], prints[:0], self._slots[:0])]
        for length in range(1, self._longest + 1):
            flags = self._slots.take(_slot(prints))
            (alive,) = (flags > 0).nonzero()
            firsts, prints = firsts[alive], prints[alive]
            levels.append((firsts, prints, flags[alive]))
            if not (count := firsts.searchsorted(len(values) - length)):
                break
            firsts = firsts[:count]
            prints = prints[:count] + values[firsts + length]
        firsts, prints, flags = map(np.concatenate, zip(*levels, strict=True))
        (named,) = ((flags >= _ANY_NAME) | ((flags > _PREFIX) & (prints & _COUNT_MASK != 0))).nonzero()
        lengths = np.cumsum([len(level[0]) for level in levels]).searchsorted(named, "right")
        lasts = tokens.ends[visible[firsts[named] + lengths - 1]] - 1
        return starts[firsts[named]], prints[named] + _edge_values(tokens.codes[lasts], _LAST)

    def _pattern(self, index: int) -> regex.Pattern[str]:
        if index not in self._patterns:
            self._patterns[index] = regex.compile(entity_pattern(self._entities[index], acronyms=self._acronyms))
        return self._patterns[index]

    def _judge_spelling(self, index: int, spelling: str) -> bool:
        entity = self._entities[index]
        return entity.is_ambiguous(spelling) or name_key(spelling) not in map(name_key, entity.names)


def longest_matches(matches: Iterable[Match]) -> list[Match]:
    """Of matches in `Matcher.find`'s order, those that no earlier or longer one overlaps."""
    kept: list[Match] = []
    for match in matches:
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
    return kept


def _slot(prints: NDArray[np.uint64]) -> NDArray[np.int64]:
    return (prints >> _SLOT_SHIFT).view(np.int64)


def _running_sums(codes: NDArray[np.uint32]) -> NDArray[np.uint64]:
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(_character_values().take(codes, mode="clip"), out=sums[1:])
    return sums


def _edge_values(codes: NDArray[np.uint32], shift: int) -> NDArray[np.uint64]:
    """Added for the first and the last character, which tells most anagrams apart."""
    caseless = _character_values().take(codes, mode="clip") >> np.uint64(_COUNT_BITS)
    return caseless << np.uint64(_COUNT_BITS + shift)


@functools.cache
def _character_values() -> NDArray[np.uint64]:
    values = np.arange(1, (1 << 16) + 1, dtype=np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's constants
        values *= np.uint64(multiplier)
        values ^= values >> 31
    values <<= _COUNT_BITS
    values[ord("A") : ord("Z") + 1] = values[ord("a") : ord("z") + 1] + 1
    for character, letter in _FOLDS_TO_ASCII.items():
        values[ord(character)] = values[ord(letter)]
    values[[ord(separator) for separator in SEPARATORS]] = 0
    return values
