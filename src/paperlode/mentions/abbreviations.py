"""Abbreviations that a paper defines: "Long Form (LF)" and "LF (Long Form)", after Schwartz and Hearst (2003)."""

import re
from typing import NamedTuple

_BRACKETED = re.compile(r"\( ?([^()\n,;]{2,90}?) ?[),;]")
_SHORT = re.compile(r"(?=\S*[A-Z])[^\W_][\w+&./-]{1,13}(?: ?-? ?[A-Z0-9]{1,4})?")
_LAST_WORD = re.compile(r"(\S+) ?$")
_CLAUSE_END = re.compile(r".*(?:[()\[\]\n;:]|[.?!] )", re.DOTALL)
_CITATION_AT_END = re.compile(r"\[[\d ,–-]+\] ?$")
_REACH = 120
_WORDS_BEFORE_BRACKET = 14  # characters: "Stanford Natural Language Inference corpus (SNLI)"


class Abbreviation(NamedTuple):
    short_start: int
    short_end: int
    long_start: int
    long_end: int


def abbreviation_at(text: str, start: int, end: int) -> Abbreviation | None:
    """The definition in which text[start:end] is one of the two forms, or most of it."""
    for opening in (text.rfind("(", max(start - 2, 0), end), text.find("(", end, end + _WORDS_BEFORE_BRACKET)):
        bracket = _BRACKETED.match(text, opening) if opening >= 0 else None
        found = _definition(text, bracket) if bracket else None
        if found and min(found) < end and start < max(found):
            return found
    return None


def long_form_start(short: str, before: str) -> int | None:
    """Where the long form starts in the text before it: the letters are there in order, the first opening a word."""
    letters = [character for character in short.lower() if character.isalnum()]
    lowered, position = before.lower(), len(before)
    if not letters or len(lowered) != len(before):
        return None
    for letter in reversed(letters[1:]):
        if (position := lowered.rfind(letter, 0, position)) < 0:
            return None
    while (position := lowered.rfind(letters[0], 0, position)) > 0 and lowered[position - 1].isalnum():
        pass
    most_words = min(len(letters) + 5, 2 * len(letters))
    return position if position >= 0 and len(before[position:].split()) <= most_words else None


def _definition(text: str, bracket: re.Match[str]) -> Abbreviation | None:
    define = _long_form_first if _SHORT.fullmatch(bracket[1]) else _short_form_first
    return define(text, max(bracket.start() - _REACH, 0), bracket)


def _long_form_first(text: str, start: int, bracket: re.Match[str]) -> Abbreviation | None:
    before = text[start : bracket.start()]
    before = (_CITATION_AT_END.sub("", before) if "]" in before[-2:] else before).rstrip()
    offset = long_form_start(bracket[1], before)
    if offset is None or len(before) - offset <= len(bracket[1]) + 1 or _CLAUSE_END.match(before, offset):
        return None
    return Abbreviation(*bracket.span(1), start + offset, start + len(before))


def _short_form_first(text: str, start: int, bracket: re.Match[str]) -> Abbreviation | None:
    if " " not in bracket[1] or " et al" in bracket[1]:
        return None
    word = _LAST_WORD.search(text, max(start, bracket.start() - 16), bracket.start())
    if not word or word[1][1:].islower() or not _SHORT.fullmatch(word[1]) or long_form_start(word[1], bracket[1]) != 0:
        return None
    return Abbreviation(*word.span(1), *bracket.span(1))
