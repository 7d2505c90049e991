"""An entity's regular expression, by the seven rules of DMDD (Pan et al. 2023, section 3.1.3).

1. Spaces and hyphens between words are optional.
2. A name of several words also matches as its initials.
3. A unit after a number (3D, 15K, 1M) matches in either case.
4. Decimal places are optional.
5. Case is ignored in a word of more than four letters, unless it is a common English word.
6. The endings "ing" and "ion" are optional.
7. So are the plural endings "es" and "s".
"""

import re
import string
from collections.abc import Iterator
from itertools import product

import regex

from paperlode.catalogs.entity import Entity, common_words

SEPARATORS = " \t\n\r\xa0\u2009\u202f\xad-‐‑‒–_"
_GAP = r"[ \t\n\r\xa0\u2009\u202f\xad\-‐‑‒–_]{0,3}"
_WORD_CHARACTER = r"[\p{Alphabetic}\p{M}\p{Nd}]"
_PIECE = re.compile(rf"[0-9]+(?:\.[0-9]+)*|[^\W\d_]+|[^{re.escape(SEPARATORS)}]")
_WORD = re.compile(r"[^\W\d_]+")
_CAPITAL = re.compile("[A-Z]")
_UNITS = frozenset("DKMdkm")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=[A-Za-z]{2}[a-z])(?:ing|ion|es|(?<!s)s)\b")
_SHORTENED = {"ing": ("ing", ""), "ion": ("ion", ""), "es": ("es", "e", ""), "s": ("s", "")}
_OPTIONAL_ENDINGS = 3  # in one name, since each multiplies its spellings
_DECIMALS = re.compile(r"(?<=[0-9])\.[0-9].*", re.DOTALL)
_MINOR_WORDS = frozenset(("a", "an", "and", "for", "in", "of", "on", "the", "to", "with"))


def entity_pattern(entity: Entity, *, acronyms: bool = True) -> str:
    """A pattern for the `regex` library: the base names, their acronyms, and the listed variants."""
    alternatives = "|".join(dict.fromkeys(map(name_pattern, searched_names(entity, acronyms)))) or "(?!)"
    return rf"(?p)(?<!{_WORD_CHARACTER})(?:{alternatives})(?!{_WORD_CHARACTER})"  # (?p): the longest alternative wins


def searched_names(entity: Entity, acronyms: bool) -> list[str]:
    """A name without a letter would match page numbers and counts."""
    names = (*entity.names, *(_acronyms(entity) if acronyms else ()))
    return [name for name in names if _WORD.search(name)]


def name_pattern(name: str) -> str:
    """Every rule but the second."""
    endings = {match.end(): match[0] for match in _optional_endings(name)}
    pieces = []
    for match in _PIECE.finditer(name):
        piece, follows_digit = match[0], name[: match.start()][-1:].isdigit()
        if follows_digit and piece in _UNITS:
            pieces.append(f"[{piece.upper()}{piece.lower()}]")
        elif piece.isalpha():
            pieces.append(_word_pattern(piece, endings.get(match.end(), "")))
        elif piece[0] in string.digits:
            pieces.append(_number_pattern(piece))
        else:
            pieces.append(regex.escape(piece))
    return _GAP.join(pieces)


def _acronyms(entity: Entity) -> list[str]:
    """Initials with and without minor words. Two letters would match far too much."""
    found = []
    for name in entity.base_names:
        words = _CAMEL_JOINT.sub(" ", name).replace("-", " ").split()
        for kept in (words, [word for word in words if word.lower() not in _MINOR_WORDS]):
            if len(kept) > 2 and all(word.isalpha() for word in kept):
                found.append("".join(word[0] for word in kept).upper())
    return list(dict.fromkeys(found))


def openings(name: str) -> Iterator[str]:
    """Every match of the name's pattern opens with one of these, case and separators aside, and a token ends there."""
    endings = _optional_endings(name)
    choices: list[tuple[str, ...]] = []
    position = 0
    for match in endings:
        choices += [(name[position : match.start()],), _SHORTENED[match[0]]]
        position = match.end()
    for parts in product(*choices, (name[position:],)):
        spelling = "".join(parts)
        yield _DECIMALS.sub("", spelling) if "." in spelling else spelling


def fewest_capitals(name: str) -> int:
    """How many of A to Z every match has in its opening."""
    kept = [word for word in _WORD.findall(_DECIMALS.sub("", name)) if word not in _UNITS and not _ignores_case(word)]
    return len(_CAPITAL.findall("".join(kept)))


def _ignores_case(word: str) -> bool:
    return len(word) > 4 and word.isascii() and word.lower() not in common_words()


def _optional_endings(name: str) -> list[re.Match[str]]:
    return list(_ENDING.finditer(name))[-_OPTIONAL_ENDINGS:]


def _word_pattern(word: str, ending: str) -> str:
    pattern = _GAP.join(_CAMEL_JOINT.split(word.removesuffix(ending)))
    if ending:
        pattern += f"(?:{'|'.join(_SHORTENED[ending])})"
    return f"(?i:{pattern})" if _ignores_case(word) else pattern


def _number_pattern(number: str) -> str:
    """Tokenised corpora write "CIFAR - 1 0" and "Human 3 . 6 M"."""
    whole, *decimals = number.split(".")
    return " ?".join(whole) + r"(?:(?:\.| \. )[0-9]+)?(?![0-9])" * len(decimals)
