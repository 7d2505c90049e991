"""Labels that travel through a citation style as private-use characters, and come out as spans of bare values."""

import re
from typing import NamedTuple

from paperlode.training.span_files import LabelledSpan

LABELS = (
    *("author", "editor", "title", "journal", "booktitle", "series", "date", "volume", "issue", "pages", "publisher"),
    *(
        "location",
        "institution",
        "note",
        "doi",
        "arxiv",
        "pmid",
        "isbn",
        "issn",
        "url",
        "edition",
        "other_id",
        "marker",
    ),
)
_CLOSE = "\ue000"
_OPEN = {label: chr(0xE001 + index) for index, label in enumerate(LABELS)}
_LABEL_OF = {character: label for label, character in _OPEN.items()}
MARKS = _CLOSE + "".join(_LABEL_OF)

_SEPARATORS = " .,;:"
_BRACKETS = {"(": ")", "[": "]", "“": "”", '"': '"', "‘": "’", "«": "»"}
_OPENING = f"[{MARKS[1:]}]"
_MARKED = re.compile(f"({_OPENING})([^{MARKS}]*){_CLOSE}")
_ARXIV = re.compile(r"(?i)\barxiv[: ]+(\d{4}\.\d{4,5}(?:v\d+)?|[a-z.-]+/\d{7})")
_DOI_LINK = re.compile(r"(?i)(https?://(?:dx\.)?doi\.org/)(10\..+)")
_STOP_AFTER_QUOTE = re.compile(f"(?<={_CLOSE})[.,]?([”’]+)([.,])")
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\s+", " "),
        (f"([?!]{_CLOSE}[”’]?)\\.", r"\1"),
        (f"(?<={_CLOSE})(?:[.,]? )+([.,])", r"\1"),
        # A style prints these values in pieces: "2002" and "May 3", "[" and "12", "2nd" and "ed".
        (f"({_OPEN['date']}\\d{{4}}){_CLOSE}(,? ){_OPEN['date']}(?![^{_CLOSE}]*\\d{{4}})", r"\1\2"),
        (f"({_OPEN['date']}(?:(?!\\d{{4}})[^{_CLOSE}])+){_CLOSE}(\\.?,? ){_OPEN['date']}", r"\1\2"),
        (f"^([\\[(]? ?){_OPEN['marker']}(\\d+){_CLOSE}((?: ?[\\])])?[.:]?) ?", f"{_OPEN['marker']}\\1\\2\\3{_CLOSE} "),
        (f"(?i)({_OPEN['edition']}[^{MARKS}]*){_CLOSE}(\\.? (?:[eé]d|aufl|uppl|wyd|vyd|utg)\\w*)", f"\\1\\2{_CLOSE}"),
    )
]


class Labelled(NamedTuple):
    text: str
    spans: list[LabelledSpan]  # in order, never overlapping


def mark(label: str, value: str) -> str:
    """The value with marks around its bare part: separators, enclosing brackets and cue words stay outside."""
    if label == "url" and (link := _DOI_LINK.fullmatch(value)):
        return link[1] + mark("doi", link[2])
    if label in ("journal", "booktitle", "note", "other_id") and (preprint := _ARXIV.search(value)):
        return value[: preprint.start(1)] + mark("arxiv", preprint[1]) + value[preprint.end() :]
    start, end = _bare_edges(value)
    return f"{value[:start]}{_OPEN[label]}{value[start:end]}{_CLOSE}{value[end:]}" if start < end else value


def _bare_edges(value: str) -> tuple[int, int]:
    start, end = len(value) - len(value.lstrip(_SEPARATORS)), len(value.rstrip(_SEPARATORS))
    closing = _BRACKETS.get(value[start : start + 1])
    if closing and value.find(closing, start + 1) == end - 1:
        inner_start, inner_end = _bare_edges(value[start + 1 : end - 1])
        return start + 1 + inner_start, start + 1 + inner_end
    return start, end


def tidy(marked: str, stops_inside_quotes: bool = False) -> str:
    """Mend the seams that a style leaves between values."""
    marked = marked.strip()
    for pattern, replacement in _TIDYING:
        marked = pattern.sub(replacement, marked)
    return (_STOP_AFTER_QUOTE.sub(r"\2\1", marked) if stops_inside_quotes else marked).strip()


def unmark(marked: str) -> Labelled:
    """Take the marks out of a text, and turn them into spans."""
    text, spans = "", []
    *pieces, rest = _MARKED.split(marked)
    for before, opening, value in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        text += before + value
        spans.append(LabelledSpan(len(text) - len(value), len(text), _LABEL_OF[opening]))
    return Labelled(text + rest, spans)
