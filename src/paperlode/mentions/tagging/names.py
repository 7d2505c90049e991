"""What the tagger finds."""

from typing import Literal, NamedTuple

Kind = Literal["dataset", "software"]
KINDS: tuple[Kind, ...] = ("dataset", "software")


class Name(NamedTuple):
    start: int
    end: int
    kind: Kind
    score: float  # the probability that exactly this span is a name of this kind
