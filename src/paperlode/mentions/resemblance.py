"""Tests of whether two names that are not equal still name one thing."""

import re
from difflib import SequenceMatcher

from paperlode.catalogs.entity import Entity, is_ordinary, name_key
from paperlode.mentions.abbreviations import long_form_start
from paperlode.mentions.spellings import GENERIC_WORDS, MINOR_WORDS, core_name, initials, words_of

_SHORTEST_MISSPELT = 8  # below this, one letter makes another name: BLAST and BEAST
_OPENING_OF_DESCRIPTION = 200
_YEAR = re.compile(r"[ -]?(?:19|20)\d\d")


def is_respelling(name: str, entity: Entity, kind: str) -> bool:
    """The same words as one of its names, but for small words, endings, a generic last word and one-letter slips."""
    words = words_of(core_name(name, kind))
    for known in entity.names:
        others = words_of(core_name(known, kind))
        is_distinctive = len(words) > 2 or not is_ordinary(" ".join(words))
        if words and is_distinctive and len(words) == len(others) and all(map(_is_same_word, words, others)):
            return len(words) > 1 or words == others or len(words[0]) >= _SHORTEST_MISSPELT
    return False


def is_spelt_out(long_form: str, entity: Entity) -> bool:
    """The entity's name abbreviates it, and its description opens with it."""
    return (
        len(long_form.split()) > 2
        and name_key(long_form) in name_key(entity.description[:_OPENING_OF_DESCRIPTION])
        and long_form_start(entity.name, long_form) == 0
    )


def is_part_of(name: str, entity: Entity) -> bool:
    """The entity's name and then plain words: "KITTI odometry"."""
    first, _, rest = name.rpartition(" ")
    while first and rest.isalpha() and rest.islower() and rest not in MINOR_WORDS:
        if name_key(first) in map(name_key, entity.names):
            return not entity.is_ambiguous(first)
        first, _, rest = first.rpartition(" ")
    return False


def is_short_for(short: str, name: str) -> bool:
    """The name's initials, or its first or last words: "WT2" for WikiText-2, "Daily Mail" for CNN/Daily Mail."""
    key, words, whole = name_key(short), words_of(short), words_of(name)
    if len(key) < 2 or key.isdigit() or not words or (is_ordinary(short) and not short.isupper()):
        return False
    return key == initials(name) or (len(key) > 2 and words in (whole[: len(words)], whole[-len(words) :]))


def is_edition_of(edition: str, name: str) -> bool:
    """The name and a year: PASCAL VOC 2007."""
    return edition.startswith(name) and bool(_YEAR.fullmatch(edition, len(name)))


def contradicts(long_form: str, entity: Entity, kind: str) -> bool:
    """The catalogue says what the entity's abbreviation stands for, and this is something else."""
    said = {word[:5] for word in words_of(" ".join((*entity.names, entity.description[:_OPENING_OF_DESCRIPTION])))}
    stems = [word[:5] for word in words_of(long_form) if word not in GENERIC_WORDS[kind]]
    return bool(entity.full_name or entity.description) and sum(stem in said for stem in stems) <= len(stems) / 2


def _is_same_word(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    if word == other or not word.isalpha() or len(shorter) < 4:
        return word == other
    if longer.startswith(shorter):
        return longer[len(shorter) :] in ("s", "es", "n", "al", "ing")
    if len(longer) < _SHORTEST_MISSPELT or word[0] != other[0] or word[-1] != other[-1]:
        return False
    if len(word) == len(other):  # letters swapped; one replaced makes another name, as with SAMtools and SARtools
        return sorted(word) == sorted(other) and sum(map(str.__ne__, word, other)) == 2
    return len(longer) - sum(block.size for block in SequenceMatcher(None, word, other).get_matching_blocks()) < 2
