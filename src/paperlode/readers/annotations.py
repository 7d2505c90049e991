"""The stand-off annotations of `s2orc` and `s2orc_v2`: JSON inside JSON, repeated, unsorted and out of range."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import suppress
from operator import attrgetter
from typing import Any

import msgspec

from paperlode.paper import Citation, Entry, Span
from paperlode.readers import values
from paperlode.readers.layout import Part, PartKind


class Mark(msgspec.Struct, gc=False):
    start: int
    end: int
    attributes: Any = None

    def get(self, name: str) -> str | None:
        value = self.attributes.get(name) if type(self.attributes) is dict else None
        return value if value is None or (type(value) is str and value.isalnum()) else values.string(value)


_DECODER = msgspec.json.Decoder(list[Mark], strict=False)  # not strict: offsets may be strings
_OFFSETS = attrgetter("start", "end")


def to_marks(items: Any) -> Iterator[Mark]:
    """The items that have two whole numbers for offsets."""
    for item in values.mappings(items):
        with suppress(msgspec.ValidationError):
            yield msgspec.convert(item, Mark, strict=False)


class Annotations:
    """Those of one text, which lies at `shift` in the paper's. A name is decoded only when it is asked for."""

    def __init__(self, annotations: Any, text: str, shift: int = 0) -> None:
        if isinstance(annotations, str) and annotations:
            annotations = values.decode_json(annotations)
        self._annotations = values.lower_keys(annotations)
        self._length, self._shift = len(text), shift

    def marks(self, name: str) -> list[Mark]:
        """In order, inside the text and not empty. Repeats are left to the caller."""
        marks = self._decode(name)
        length, shift = self._length, self._shift
        if shift or not all(0 <= mark.start < mark.end <= length for mark in marks):
            for mark in marks:
                mark.start, mark.end = max(mark.start, 0) + shift, min(mark.end, length) + shift
            marks = [mark for mark in marks if mark.start < mark.end]
        return sorted(marks, key=_OFFSETS)

    def parts(self, name: str, kind: PartKind) -> list[Part]:
        return [Part(mark.start, mark.end, kind) for mark in self.marks(name)]

    def headings(self, name: str) -> list[Part]:
        return [Part(mark.start, mark.end, "heading", mark.get("n")) for mark in self.marks(name)]

    def citations(self, name: str) -> list[Citation]:
        return [Citation(mark.start, mark.end, mark.get("ref_id")) for mark in self.marks(name)]

    def entries(self, name: str, labels: Mapping[str, str]) -> list[Entry]:
        """`labels` gives the label of each annotation that marks a field."""
        spans = sorted(  # a set would lose the order that makes this sort quick
            dict.fromkeys([(m.start, m.end, label) for key, label in labels.items() for m in self._decode(key)])
        )
        entries: list[Entry] = []
        for mark in self.marks(name):
            if entries and mark.end <= entries[-1].end:
                continue
            start = max(mark.start, entries[-1].end) if entries else mark.start
            left, right = start - self._shift, mark.end - self._shift
            inside = spans[bisect_left(spans, (left,)) : bisect_left(spans, (right,))]
            # tuple.__new__ takes half the time of Span(), and a paper has hundreds of these.
            own = [tuple.__new__(Span, (a - left, b - left, label)) for a, b, label in inside if a < b <= right]
            identifier = mark.get("doi")
            fields = {"identifier": identifier} if identifier else None
            entries.append(
                Entry(mark.get("id") or "", start, mark.end, "glued", own, fields, mark.get("matched_paper_id"))
            )
        return entries

    def _decode(self, name: str) -> list[Mark]:
        items = self._annotations.get(name)
        if isinstance(items, str) and items:
            with suppress(msgspec.DecodeError, RecursionError):
                return _DECODER.decode(items)
            try:
                items = values.decode_json(items)
            except values.BadRecord as error:
                raise values.BadRecord(f"the annotation `{name}` is {error}") from error
        return list(to_marks(items)) if items else []
