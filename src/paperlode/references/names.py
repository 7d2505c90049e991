"""Lists of authors and editors, as family and given names."""

import functools
import re
from collections.abc import Iterable
from typing import TypedDict

from paperlode.paper import Span
from paperlode.references.values import clean


class Person(TypedDict):
    family: str
    given: str | None


ET_AL = re.compile(r"[ ,;](?:et\.? ?al(?:ii)?|and others|u\. ?a)\b\.?|等$")
_SEPARATOR = re.compile(r"([,;&，、·…]|\.\.\.| (?:and|AND|und|et|with) )")
_ORGANISATION_WORDS = frozenset(
    [
        "academy",
        "administration",
        "agency",
        "alliance",
        "association",
        "authors",
        "authority",
        "bank",
        "board",
        "bureau",
        "center",
        "centers",
        "centre",
        "collaboration",
        "collaborators",
        "college",
        "commission",
        "committee",
        "community",
        "company",
        "consortium",
        "contributors",
        "corp",
        "corporation",
        "council",
        "department",
        "developers",
        "federation",
        "force",
        "foundation",
        "fund",
        "government",
        "group",
        "inc",
        "initiative",
        "institut",
        "institute",
        "institutes",
        "instituto",
        "investigators",
        "laboratories",
        "laboratory",
        "ltd",
        "ministerio",
        "ministry",
        "ministère",
        "nations",
        "network",
        "office",
        "organisation",
        "organization",
        "panel",
        "program",
        "programme",
        "project",
        "service",
        "services",
        "society",
        "statistics",
        "survey",
        "team",
        "union",
        "university",
    ]
)
_PARTICLES = frozenset(
    [
        "al",
        "bin",
        "da",
        "dal",
        "das",
        "de",
        "del",
        "della",
        "den",
        "der",
        "di",
        "do",
        "dos",
        "du",
        "el",
        "la",
        "le",
        "st",
        "ten",
        "ter",
        "van",
        "vanden",
        "von",
        "zu",
    ]
)
_EAST_ASIAN = "\u2e80"  # the first such character. These names are written whole, with no space or comma
_WRITTEN_BY = re.compile(r"(?<=..) ?(?:编著|主编|編著|著|编|編)$")
_SUFFIXES = frozenset({"Jr", "Jr.", "Sr", "Sr.", "II", "III", "2nd", "3rd", "4th"})
_HAS_INITIAL = re.compile(r"\b[A-Z]\.(?![A-Z]\. [A-Z]\w+ [A-Za-z])|[a-z] [A-Z]{1,2}(?: [JS]r| \d[a-z]{2})?[,;]")
_DOT_BEFORE_NAME = re.compile(r"\.(?=[^\W\d]{2})")
_INITIAL = re.compile(r"-?[^\W\d][a-z]?")


def parse_names(text: str) -> list[Person]:
    """The people and organisations of a printed list, in whichever style. "et al." must have been removed."""
    text = _WRITTEN_BY.sub("", text)
    has_organisation = not _ORGANISATION_WORDS.isdisjoint(text.lower().replace(",", " ").split())
    if has_organisation and not _HAS_INITIAL.search(text):
        return [{"family": name.strip(" ,"), "given": None} for name in text.split(";") if name.strip(" ,")]
    parts, separators = _parts(text)
    is_family_list = len(parts) % 2 == 1 and all(len(words) == 1 and not _is_initials(words[0]) for words in parts)
    people: list[Person] = []
    index = 0
    while index < len(parts):
        words = parts[index]
        if has_organisation and len(words) > 1 and words[-1].lower() in _ORGANISATION_WORDS:
            people.append({"family": " ".join(words), "given": None})
        elif separators[index] == "," and not is_family_list and _is_inverted(words, parts[index + 1]):
            index += 1
            people.append(_person(words, parts[index]))
        else:
            people.append(_whole_name(words))
        index += 1
    return people


def annotated_people(text: str, spans: Iterable[Span]) -> list[Person]:
    """The people whose `given` and `family` spans a record marks. Given names come before their family name."""
    people: list[Person] = []
    given: list[str] = []
    for start, end, label in sorted(spans):
        if label == "given":
            given += text[start:end].split()
        elif label == "family" and (family := clean(text[start:end])):
            people.append(_person([family], given))
            given = []
    return people


def _parts(text: str) -> tuple[list[list[str]], list[str]]:
    """The words between separators, without "Jr." and the like, and the last separator that follows each part."""
    pieces = _SEPARATOR.split(_DOT_BEFORE_NAME.sub(". ", text.replace(" .", ".")))
    parts: list[list[str]] = []
    separators: list[str] = []
    for piece, separator in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        words = piece.split() if piece.isprintable() else [word for word in piece.split() if word.isprintable()]
        if words and words[-1] in _SUFFIXES and words != ["II"]:
            words.pop()
        if words and piece.strip(" .()[]:-"):
            parts.append(words)
            separators.append(separator)
        elif separators:
            separators[-1] = separator
    return parts, separators


@functools.lru_cache(maxsize=50_000)
def _is_initials(word: str) -> bool:
    if "." in word:
        return all(len(letters) < 2 or _is_short(letters) for letters in re.split(r"[.\-‐]", word))
    return word.isupper() and len(word.replace("-", "")) <= 3


def _is_short(letters: str) -> bool:
    return letters in ("Yu", "Ya", "Th", "Ch", "Ph", "Zh", "Kh", "Sh") or _is_initials(letters)


def _is_inverted(words: list[str], following: list[str]) -> bool:
    """Whether the two parts are one name, as in "Garcia Lorca, F." and "Kates, Robert W"."""
    if words[0] >= _EAST_ASIAN:
        return False
    if len(words) == 1 or all(word.lower() in _PARTICLES for word in words[:-1]):
        return not (_is_initials(words[-1]) and len(words) > 1 and not _is_initials(following[0]))
    if _is_initials(following[0]) and all(_is_initials(word) or word in _PARTICLES for word in following[1:]):
        return "." not in words[0] and "." not in words[-1] and len(words[-1]) > 1
    if _is_initials(words[0]) or _is_initials(words[-1]):
        return False
    if all(map(str.isupper, words)) and not following[-1].isupper():  # "PÉREZ GARCÍA, José Manuel"
        return True
    return len(words) == 2 and (len(following) == 1 or _is_initials(following[-1]))


def _whole_name(words: list[str]) -> Person:
    """A name without a comma: "Dendle MA", "M. A. Dendle", "Ludwig van Beethoven"."""
    last = len(words) - 1
    if last and _is_initials(words[-1]) and "." not in words[0] and len(words[0]) > 1:
        while last > 1 and _is_initials(words[last - 1]):
            last -= 1
        return _person(words[:last], words[last:])
    for index in range(1, last):
        if words[index].lower() in _PARTICLES:
            return _person(words[index:], words[:index])
    while last > 1 and _is_initials(words[0]) and not _is_initials(words[last - 1]):
        last -= 1  # after initials, all is the family name
    return _person(words, []) if words[0] in _PARTICLES else _person(words[last:], words[:last])


def _person(family: list[str], given: list[str]) -> Person:
    if len(given) > 1 and given[-1] in _PARTICLES:  # "Gennep, A. van"
        return _person([given[-1], *family], given[:-1])
    return {"family": " ".join(family).rstrip("."), "given": " ".join(map(_given_word, given)) or None}


@functools.lru_cache(maxsize=50_000)
def _given_word(word: str) -> str:
    """Initials get one form, "M. A." and "J.-P.", from which any citation style can be made."""
    if not _is_initials(word):
        return word.rstrip(".")
    return " ".join(f"{initial}." for initial in _INITIAL.findall(word.replace("‐", "-"))).replace(" -", "-")
