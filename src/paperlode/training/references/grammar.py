"""A small probabilistic grammar that writes labelled reference strings in endless styles.

In a rule's alternatives, `$name` expands another rule; `@name` does too, but only once for each string, so that a style
stays the same throughout; `<a|b|>` picks one; `{label text}` labels the text, and `{label}` is `{label $label}`.
An alternative that starts with `3*` is three times as likely. `#` is a digit from 1 to 9, `%` any digit, `^` a capital.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from string import ascii_uppercase, digits

from paperlode.training.references.pieces import OUTSIDE, Piece, text_of

_SYNTAX = re.compile(r"[$@][a-z_]+|\{[a-z_]+ ?|[<|>}#%^]|[^$@{}<|>#%^]+")
_WEIGHT = re.compile(r"(?:(\d+)\*)?")
_CHARACTERS = {"#": digits[1:], "%": digits, "^": ascii_uppercase}


@dataclass(slots=True)
class Draft:
    random: Random
    pieces: list[Piece] = field(default_factory=list)
    chosen: dict[str, list[Piece]] = field(default_factory=dict)


Writer = Callable[[Draft], None]


class Grammar:
    def __init__(self, rules: Mapping[str, Sequence[str]], sources: Mapping[str, Callable[[Random], str]]) -> None:
        """`sources` are rules whose text comes from a function."""
        self._rules = {name: self._choice(_SYNTAX.findall("|".join(texts))) for name, texts in rules.items()}
        self._rules |= {name: _from_source(source) for name, source in sources.items()}

    def write(self, rule: str, random: Random) -> list[Piece]:
        draft = Draft(random)
        self._rules[rule](draft)
        return _tidy(draft.pieces)

    def _choice(self, symbols: Sequence[str] | Iterator[str]) -> Writer:
        """Compile alternatives up to the closing bracket, or to the end."""
        symbols = iter(symbols)
        alternatives: list[list[Writer]] = [[]]
        for symbol in symbols:
            if symbol in ">}":
                break
            if symbol == "|":
                alternatives.append([])
                continue
            if not alternatives[-1] and (weight := _WEIGHT.match(symbol)) and weight[1]:
                alternatives += [alternatives[-1]] * (int(weight[1]) - 1)
                symbol = symbol[weight.end() :]
            alternatives[-1].append(self._writer(symbol, symbols))

        def write(draft: Draft) -> None:
            for writer in alternatives[int(draft.random.random() * len(alternatives))]:
                writer(draft)

        return write

    def _writer(self, symbol: str, following: Iterator[str]) -> Writer:
        name = symbol[1:].strip()
        if symbol == "<":
            return self._choice(following)
        if symbol.startswith("{"):
            body = self._choice(following)
            return _labelled(name, body if symbol.endswith(" ") else self._writer(f"${name}", following))
        if symbol.startswith("$"):
            return lambda draft: self._rules[name](draft)
        if symbol.startswith("@"):
            return _remembered(name, self._writer(f"${name}", following))
        if symbol in _CHARACTERS:
            return _from_source(lambda random: random.choice(_CHARACTERS[symbol]))
        return lambda draft: draft.pieces.append((symbol, OUTSIDE))


def _from_source(source: Callable[[Random], str]) -> Writer:
    return lambda draft: draft.pieces.append((source(draft.random), OUTSIDE))


def _labelled(label: str, body: Writer) -> Writer:
    def write(draft: Draft) -> None:
        first = len(draft.pieces)
        body(draft)
        text = text_of(draft.pieces[first:])
        value = text if label == "marker" else text.rstrip(". ")
        draft.pieces[first:] = [(value, label), (text[len(value) :], OUTSIDE)]

    return write


def _remembered(name: str, body: Writer) -> Writer:
    def write(draft: Draft) -> None:
        if name in draft.chosen:
            draft.pieces += draft.chosen[name]
        else:
            first = len(draft.pieces)
            body(draft)
            draft.chosen[name] = draft.pieces[first:]

    return write


def _tidy(pieces: list[Piece]) -> list[Piece]:
    """Join the text between fields, and drop a full stop that follows another or a question mark."""
    tidy: list[Piece] = []
    for text, label in pieces:
        if label == OUTSIDE and tidy and tidy[-1][1] == OUTSIDE:
            tidy[-1] = ((tidy[-1][0] + text).replace("..", "."), OUTSIDE)
        elif label == OUTSIDE and tidy and tidy[-1][0].endswith("?"):
            tidy.append((text.removeprefix("."), OUTSIDE))
        elif text:
            tidy.append((text, label))
    return tidy
