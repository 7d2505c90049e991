"""Records in, labelled strings out, in parts that can be made in any order and on any machine."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from paperlode.corpus.giant.glued import glue_newer, glue_older
from paperlode.corpus.giant.marks import Labelled
from paperlode.corpus.giant.noise import Noise, draw_number
from paperlode.corpus.giant.records import Record
from paperlode.corpus.giant.styles import Style, StyleError
from paperlode.corpus.settings import Form
from paperlode.training.span_files import Example

STRINGS_IN_A_PART = 50_000


class Part(NamedTuple):
    """Of the records from position `first` on, the strings in one of so many groups of styles."""

    first: int
    group: int = 0
    groups: int = 1


@dataclass(frozen=True)
class Synthesis:
    styles: Sequence[str]
    styles_per_record: int = 1
    form: Form = "printed"
    noise: Noise = field(default_factory=Noise)
    seed: int = 0

    @property
    def _strings_per_record(self) -> int:
        return 1 if self.form == "s2orc-newer" else min(self.styles_per_record, len(self.styles))

    def parts(self, first: int, count: int) -> list[Part]:
        """The parts that together hold all strings of `count` records."""
        groups = min(math.ceil(count * self._strings_per_record / STRINGS_IN_A_PART), len(self.styles))
        return [Part(first, group, groups) for group in range(groups)]

    def render(self, records: Sequence[Record], part: Part) -> tuple[list[Example], Counter[str]]:
        """The part's strings, and how many records each style could not print.

        The shuffled styles are dealt out to the records in turn, so that each is used equally often and read once.
        """
        styles = random.Random(self.seed).sample(self.styles, len(self.styles))
        each = self._strings_per_record
        examples, failures = [], Counter[str]()
        for place in range(part.group, len(styles), part.groups):
            turns = range((place - part.first * each) % len(styles), len(records) * each, len(styles))
            style = Style(styles[place]) if turns and self.form != "s2orc-newer" else None
            for turn in turns:
                try:
                    examples.append(self._example(records[turn // each], style, part.first * each + turn))
                except StyleError:
                    failures[styles[place]] += 1
        return examples, failures

    def _example(self, record: Record, style: Style | None, turn: int) -> Example:
        rng = random.Random(f"{self.seed} {turn}")
        if style is None:
            return as_example(replace(self.noise, numbering=0).apply(glue_newer(record), rng), record, None)
        printed = self.noise.apply(style.render(record, draw_number(rng)), rng)
        labelled = glue_older(record, printed) if self.form == "s2orc-older" else printed
        return as_example(labelled, record, style.name, len(labelled.text) - len(printed.text))


def as_example(labelled: Labelled, record: Record, style: str | None, printed_start: int | None = None) -> Example:
    """`printed_start` is where the printed string begins, if it follows glued fields."""
    extra = {"style": style, "record": record} | ({"printed_start": printed_start} if printed_start else {})
    return Example(labelled.text, labelled.spans, record["id"], extra=extra)
