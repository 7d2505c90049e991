"""What printing a reference and reading it back from a PDF does to it. Spans follow the text."""

import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from paperlode.corpus.giant.marks import Labelled
from paperlode.training.span_files import LabelledSpan

Edit = tuple[int, int, str]  # text[start:end] becomes this

_MARKERS = ("[{}]", "[{}]", "{}.", "{}.", "{}", "({})", "{})")
_LINE_WIDTHS = (45, 95)
_MISREADINGS = {
    "l": "1I",
    "1": "lI",
    "I": "l1",
    "O": "0",
    "0": "O",
    "S": "5",
    "5": "S",
    "B": "8",
    "8": "B",
    "e": "c",
    "c": "e",
    "h": "b",
    "u": "n",
    "n": "u",
    ",": ".",
    ".": ",",
    "rn": "m",
    "fi": "ﬁ",
    "fl": "ﬂ",
}
_MISREADABLE = re.compile("|".join(map(re.escape, sorted(_MISREADINGS, key=len, reverse=True))))
_INSIDE_A_WORD = re.compile(r"(?<=[^\W\d_]{2})(?=[a-z]{3})")
_BESIDE_PUNCTUATION = re.compile(r"(?<=\w)(?=[^\w\s])|(?<=[^\w\s])(?=\S)")


@dataclass(frozen=True)
class Noise:
    """How often each thing happens, from 0 (never) to 1."""

    numbering: float = 0  # share of unnumbered strings that get a number
    hyphens: float = 0  # share of line ends that break a word
    lost_spaces: float = 0  # share of spaces
    extra_spaces: float = 0  # share of the places beside a punctuation mark
    ocr: float = 0  # share of the characters that look like another

    def apply(self, labelled: Labelled, rng: random.Random) -> Labelled:
        for damage, rate in (
            (add_number, self.numbering),
            (break_lines, self.hyphens),
            (lose_spaces, self.lost_spaces),
            (add_spaces, self.extra_spaces),
            (misread, self.ocr),
        ):
            labelled = damage(*labelled, rng, rate) if rate else labelled
        return labelled


def draw_number(rng: random.Random) -> int:
    """A place in a bibliography. Low numbers are the commonest."""
    return int(200 ** rng.random())


def add_number(text: str, spans: list[LabelledSpan], rng: random.Random, rate: float) -> Labelled:
    if rng.random() >= rate or any(span.label == "marker" for span in spans):
        return Labelled(text, spans)
    marker = rng.choice(_MARKERS).format(draw_number(rng))
    text, spans = edit(text, spans, [(0, 0, f"{marker} ")])
    return Labelled(text, [LabelledSpan(0, len(marker), "marker"), *spans])


def break_lines(text: str, spans: list[LabelledSpan], rng: random.Random, rate: float) -> Labelled:
    """Hyphenate the words that cross the end of a line, as in "Docu- ments"."""
    width = rng.randint(*_LINE_WIDTHS)
    breaks = (_INSIDE_A_WORD.search(text, end - 4, end + 3) for end in range(width, len(text), width))
    return edit(text, spans, [(*place.span(), "- ") for place in breaks if place and rng.random() < rate])


def lose_spaces(text: str, spans: list[LabelledSpan], rng: random.Random, rate: float) -> Labelled:
    return _replace_some(Labelled(text, spans), re.compile(" "), lambda _: "", rng, rate)


def add_spaces(text: str, spans: list[LabelledSpan], rng: random.Random, rate: float) -> Labelled:
    return _replace_some(Labelled(text, spans), _BESIDE_PUNCTUATION, lambda _: " ", rng, rate)


def misread(text: str, spans: list[LabelledSpan], rng: random.Random, rate: float) -> Labelled:
    return _replace_some(Labelled(text, spans), _MISREADABLE, lambda seen: rng.choice(_MISREADINGS[seen]), rng, rate)


def _replace_some(
    labelled: Labelled, pattern: re.Pattern[str], replace: Callable[[str], str], rng: random.Random, rate: float
) -> Labelled:
    edges = {edge for span in labelled.spans for edge in (span.start, span.end)}
    places = (place for place in pattern.finditer(labelled.text) if rng.random() < rate)
    whole = (place for place in places if edges.isdisjoint(range(place.start() + 1, place.end())))
    return edit(*labelled, [(*place.span(), replace(place[0])) for place in whole])


def edit(text: str, spans: Sequence[LabelledSpan], edits: Sequence[Edit]) -> Labelled:
    """Apply edits that are in order and cross no span's edge. What is inserted at an edge stays outside the span."""
    starts, ends = [start for start, _, _ in edits], [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
    pieces = (text[kept:start] + new for kept, (start, _, new) in zip([0, *ends], edits, strict=False))
    moved = [
        LabelledSpan(
            span.start + shifts[bisect_right(ends, span.start)],
            span.end + shifts[bisect_left(starts, span.end)],
            span.label,
            span.extra,
        )
        for span in spans
    ]
    return Labelled("".join(pieces) + text[ends[-1] if ends else 0 :], moved)
