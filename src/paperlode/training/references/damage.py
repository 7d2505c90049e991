"""Changes to a training string that leave its labels true: other values, other letter case, and what PDFs do."""

import re
from collections.abc import Callable
from random import Random

from paperlode.references.kinds import MEETING
from paperlode.training.references.grammar import Grammar
from paperlode.training.references.pieces import OUTSIDE, Piece, text_of

_SWAPPED = {"author", "title", "journal", "booktitle", "publisher", "location", "institution", "series"}
_NAMED = {"title", "journal", "booktitle"}
_SPACED_MARK = re.compile(r" (?=[.,:;)\]])|(?<=[(\[]) |(?<=\d) (?=-)|(?<=-) ")
_EAST_ASIAN = re.compile("[\u2e80-\ud7af]")
_MARK = re.compile(r"([^\w\s])( ?)")
_INSIDE_WORD = re.compile(r"(?<=[A-Za-z][a-z])(?=[a-z]{3})")


def swap_values(pieces: list[Piece], random: Random, grammar: Grammar) -> list[Piece]:
    def other(text: str, label: str) -> str:
        rule = "meeting" if label == "booktitle" and MEETING.search(text) else label
        return text_of(grammar.write(rule, random)).rstrip(".")

    share = 0 if _EAST_ASIAN.search(text_of(pieces)) else random.choice([0, 0.3, 0.6])
    return [
        (other(text, label) if label in _SWAPPED and random.random() < share else text, label) for text, label in pieces
    ]


def close_up(pieces: list[Piece]) -> list[Piece]:
    """Undo the spaces of a corpus that exists only as tokens."""
    return [(_SPACED_MARK.sub("", text), label) for text, label in pieces]


def _scatter_spaces(pieces: list[Piece], random: Random) -> list[Piece]:
    def scatter(text: str) -> str:
        if text == " ":
            return random.choice([" ", " ", ""])
        text = _MARK.sub(lambda mark: random.choice([mark[0], mark[0], f" {mark[1]}", f" {mark[1]} ", mark[1]]), text)
        return re.sub(r"(?<=\w) (?=\w)", lambda _: "" if random.random() < 0.15 else " ", text)

    return [(scatter(text), label) for text, label in pieces]


def _hyphenate(pieces: list[Piece], random: Random) -> list[Piece]:
    hyphen = random.choice(["- ", "- ", "-"])
    return [(_INSIDE_WORD.sub(lambda _: hyphen * (random.random() < 0.025), text), label) for text, label in pieces]


def _recase(pieces: list[Piece], random: Random) -> list[Piece]:
    def capitalise_words(text: str) -> str:
        return re.sub(r"\b[a-z](?=\w{3})", lambda letter: letter[0].upper(), text)

    change = random.choice([capitalise_words] * 4 + [str.capitalize] * 3 + [str.upper])
    chosen = random.choice([{"title"}, {"title"}, _NAMED])
    return [(change(text) if label in chosen else text, label) for text, label in pieces]


def _cut_short(pieces: list[Piece], random: Random) -> list[Piece]:
    return pieces[: random.randint(len(pieces) * 2 // 3 + 1, len(pieces) + 1)]


def _repeat_author(pieces: list[Piece], random: Random) -> list[Piece]:
    rule = random.choice(["———", "---", "___", "——", "—"])
    return [(rule, label) if label == "author" else (text, label) for text, label in pieces]


def _blur_separator(pieces: list[Piece], random: Random) -> list[Piece]:
    def blur(text: str) -> str:
        return re.sub(r"[.,]", random.choice([".", ",", ",", ";", ""]), text, count=1)

    return [(blur(text) if label == OUTSIDE and random.random() < 0.25 else text, label) for text, label in pieces]


_DAMAGES: dict[Callable[[list[Piece], Random], list[Piece]], float] = {
    _recase: 0.2,
    _blur_separator: 0.08,
    _hyphenate: 0.2,
    _scatter_spaces: 0.08,
    _cut_short: 0.02,
    _repeat_author: 0.004,
}


def damage(pieces: list[Piece], random: Random) -> list[Piece]:
    for change, chance in _DAMAGES.items():
        if random.random() < chance:
            pieces = change(pieces, random)
    return pieces
