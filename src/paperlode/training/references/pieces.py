"""A training string as a list of labelled pieces, which can be swapped and damaged without tracking offsets."""

from collections.abc import Iterable

from paperlode.training.span_files import Example

OUTSIDE = ""
# A piece's label is one of LABELS, or OUTSIDE, or several of these joined by "|" when the source does not say which.
Piece = tuple[str, str]  # text, label


def either(labels: Iterable[str]) -> str:
    return "|".join(sorted(labels))


def to_pieces(example: Example, outside: str = OUTSIDE) -> list[Piece]:
    pieces: list[Piece] = []
    position = 0
    for span in sorted(example.spans, key=lambda span: span.start):
        if span.start >= position:
            pieces += [
                (example.text[position : span.start], outside),
                (example.text[span.start : span.end], span.label),
            ]
            position = span.end
    return [piece for piece in [*pieces, (example.text[position:], outside)] if piece[0]]


def text_of(pieces: list[Piece]) -> str:
    return "".join([text for text, _ in pieces])
