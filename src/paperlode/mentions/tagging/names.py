"""What the tagger finds."""

from collections.abc import Iterable
from typing import NamedTuple

from paperlode.mentions.hits import Kind

KINDS: tuple[Kind, ...] = ("dataset", "software")


class Name(NamedTuple):
    start: int
    end: int
    kind: Kind
    score: float  # the probability that exactly this span is a name of this kind


def without_overlaps(names: Iterable[Name]) -> list[Name]:
    """The names in order. Of those that overlap, the one with the higher score stays, or else the earlier given."""
    taken: set[int] = set()
    kept = []
    for name in sorted(names, key=lambda name: -name.score):
        if taken.isdisjoint(covered := range(name.start, name.end)):
            taken.update(covered)
            kept.append(name)
    return sorted(kept)
