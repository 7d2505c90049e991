"""What a format's reader delivers, and the checks that all formats share."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from paperlode.errors import UsageError
from paperlode.training.span_files import Example, LabelledSpan

_INSIDE_A_WORD = re.compile(r"(?<=[^\W\d_])[^\W\d_]|(?<=\d)\d")
_SCRIPTS_WITHOUT_SPACES = "\u2e80"  # and above


@dataclass
class Reading:
    example: Example
    places: list[str] = field(default_factory=list)  # of each span: its file and line
    faults: list[str] = field(default_factory=list)

    def add(self, span: LabelledSpan, place: str, quote: str | None = None) -> None:
        """Add a span, unless the text at its offsets is not the `quote` that the file gives for it."""
        text = self.example.text
        if not 0 <= span.start < span.end <= len(text):
            self.faults.append(f"{place}: {span.start}-{span.end} is not within the {len(text)} characters.")
        elif quote is not None and text[span.start : span.end].split() != quote.split():
            self.faults.append(f"{place}: {span.start}-{span.end} is {text[span.start : span.end]!r}, not {quote!r}.")
        else:
            self.example.spans.append(span)
            self.places.append(place)


def read_text(path: Path) -> str:
    """Line ends are left as they are, since offsets count them."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error


def check(reading: Reading, labels: Collection[str] | None, whole_words: bool) -> list[str]:
    """Leave the example with its wanted spans, trimmed, in order and each once. Returns what is wrong with them."""
    text, faults = reading.example.text, list(reading.faults)
    wanted = None if labels is None else {label.casefold(): label for label in labels}
    placed = {}
    for span, place in zip(reading.example.spans, reading.places, strict=True):
        if label := span.label if wanted is None else wanted.get(span.label.casefold()):
            value = text[span.start : span.end]
            start = span.end - len(value.lstrip())
            placed[start, start + len(value.strip()), label] = span.extra, place
    kept: list[LabelledSpan] = []
    for (start, end, label), (extra, place) in sorted(placed.items(), key=lambda item: item[0]):
        if start == end:
            faults.append(f"{place}: the span holds only white space.")
        elif kept and start < kept[-1].end:
            faults.append(f"{place}: {text[start:end]!r} overlaps {text[kept[-1].start : kept[-1].end]!r}.")
        elif whole_words and (_cuts_a_word(text, start) or _cuts_a_word(text, end)):
            faults.append(f"{place}: {text[start:end]!r} cuts a word in {text[max(start - 10, 0) : end + 10]!r}.")
        else:
            kept.append(LabelledSpan(start, end, label, extra))
    reading.example.spans = kept
    return faults


def _cuts_a_word(text: str, offset: int) -> bool:
    return bool(_INSIDE_A_WORD.match(text, offset)) and text[offset] < _SCRIPTS_WITHOUT_SPACES
