"""How well S2ORC's glued entries are read, on entries made from labelled references."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from paperlode.corpus.giant.glued import glue_newer, glue_older
from paperlode.corpus.giant.marks import Labelled
from paperlode.extractors import Row
from paperlode.paper import Entry, Span
from paperlode.references import values
from paperlode.references.entries import parse_entries
from paperlode.references.labeller import load_labeller
from paperlode.references.names import ET_AL, parse_names
from paperlode.training.references.pools import title_key
from paperlode.training.span_files import Example

FORMS = ("older", "newer")
_VARIABLES = {"title": "title", "volume": "volume", "issue": "issue", "journal": "container-title"}
_RECORD_LABELS = {"title": "title", "author": "author", "journal": "venue", "booktitle": "venue"}


def glued_accuracy(
    examples: Iterable[Example], form: str, with_spans: bool, model: Path | None = None
) -> dict[str, float]:
    """For title, venue, year and DOI, the share of entries that have the field and get it right."""
    outcomes: dict[str, list[bool]] = {}
    for record, row in glued_rows(examples, form, with_spans, model):
        for name, is_right in compare(record, row).items():
            outcomes.setdefault(name, []).append(is_right)
    return {name: sum(each) / len(each) for name, each in outcomes.items()}


def glued_rows(
    examples: Iterable[Example], form: str, with_spans: bool, model: Path | None
) -> Iterator[tuple[dict[str, Any], Row]]:
    for example in examples:
        if record := _record(example):
            text, spans = glue_older(record, Labelled(example.text, [])) if form == "older" else glue_newer(record)
            own = [Span(s.start, s.end, _RECORD_LABELS[s.label]) for s in spans if s.label in _RECORD_LABELS]
            entry = Entry("b0", 0, len(text), "glued", own if with_spans else ())
            yield record, parse_entries(text, [entry], load_labeller(model))[0]


def compare(record: dict[str, Any], row: Row) -> dict[str, bool]:
    """Titles and venues are compared by their letters and digits."""
    venue = row["journal"] or row["booktitle"]
    return {
        "title": title_key(record["title"]) == title_key(row["title"] or ""),
        "venue": title_key(record["container-title"]) == title_key(venue or ""),
        "year": record["issued"]["date-parts"][0][0] == row["year"],
    } | ({"doi": record["DOI"].lower() == row["doi"]} if "DOI" in record else {})


def _record(example: Example) -> dict[str, Any] | None:
    """The CSL record of a reference that has one title, list of authors, venue and date."""
    labels = [span.label.replace("booktitle", "journal") for span in example.spans]
    if any(labels.count(label) != 1 for label in ("title", "author", "journal", "date")):
        return None
    fields = {span.label: values.clean(example.text[span.start : span.end]) for span in example.spans}
    if not (year := values.year_of(fields["date"])):
        return None
    people = parse_names(ET_AL.sub("", fields["author"]))
    record: dict[str, Any] = {
        "type": "article-journal" if "journal" in fields else "paper-conference",
        "author": [{part: name for part, name in person.items() if name} for person in people],
        "issued": {"date-parts": [[year]]},
        "container-title": fields.get("booktitle"),
    }
    record |= {variable: fields[label] for label, variable in _VARIABLES.items() if label in fields}
    if doi := re.fullmatch(r"10\.\d+/\S+", fields.get("doi", "").replace(" ", "")):
        record["DOI"] = doi[0]
    return record
