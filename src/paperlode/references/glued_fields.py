"""The glued fields of one S2ORC entry, split by the record's own spans where it has them, and else by the network."""

import re
from collections.abc import Sequence
from operator import itemgetter

from paperlode import paper
from paperlode.extractors import Row
from paperlode.references import glued, values
from paperlode.references.identifiers import Identifier
from paperlode.references.kinds import venue_column
from paperlode.references.labeller import Span
from paperlode.references.names import annotated_people
from paperlode.references.rows import read_fields

_WORD = re.compile(r"(?!Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Suppl|Medline)\b[^\W\d]{3}|\d[A-Z][a-z]{4}")
_TITLE_END = re.compile(r"\. [^.]*?, ")
_LONE_VENUE = re.compile(r" ?,\s++(\w(?:(?!\. \d{3}).){1,300}?)\. (?:[A-Za-z]?\d[\w-]*(?: [A-Z][a-z]{2}(?: \d+)?)?)?")
_NAMES = re.compile(r"(?:(?:[^,.\d]|\.-){1,80}, )+")
_NUMERIC = ("date", "volume", "issue", "pages", "marker")
_VENUES = ("journal", "booktitle")


class GluedFields:
    def __init__(self, text: str, spans: Sequence[paper.Span], identifier: str | None) -> None:
        self._text, self._own, self._identifier = text, spans, identifier
        self._title = next((span for span in spans if span.label == "title"), None)
        self._venue = min((span for span in spans if span.label == "venue"), default=None)
        if self._venue and not self._title and not text.startswith(". "):  # a book, whose title S2ORC marks as a venue
            self._title, self._venue = self._venue, None
        self._own_end = max([span.end for span in spans], default=0)
        self._labelled: list[Span] = []
        self._found: list[Identifier] | None = None

    def needs_network(self, printed: Row) -> bool:
        """`printed` is what the printed string gave, if there is one."""
        if self._own:
            return not printed and bool(_WORD.search(self._text, self._own_end))
        if not printed:
            return True
        venue = printed["journal"] or printed["booktitle"]
        before, found, after = self._text.rpartition(f"{venue}. ")
        has_same_venue = found and (before.endswith(", ") or not before.endswith(" ")) and not after[:1].isalpha()
        return not (has_same_venue and _TITLE_END.match(before.removeprefix(printed["title"] or "")))

    def without_identifiers(self) -> str:
        return glued.blanked(self._text, self._identifiers())

    def add_labels(self, spans: list[Span]) -> None:
        """The layout is fixed, so once the network has found the authors, the title and a lone venue follow."""
        spans = [span for span in spans if span["label"] not in _NUMERIC]
        people = [span for span in spans if span["label"] == "author"]
        after_title = [span for span in people if self._text.endswith(". ", 0, span["start"])]
        for authors in (after_title or people)[:1]:
            before = [span for span in spans if span["end"] <= authors["start"]]
            after = [span for span in spans if span["start"] >= authors["end"]]
            spans = [*self._whole_title(before, authors["start"]), authors, *self._whole_venue(after, authors["end"])]
        self._labelled = spans

    def summary(self, printed: Row) -> Row:
        """The title, the venue, and what else the printed string has not given."""
        if self._own:
            title, venue = (
                span and values.clean(self._text[span.start : span.end]) for span in (self._title, self._venue)
            )
            summary: Row = {"title": title, "venue": venue}
            if not printed["authors"]:
                people = annotated_people(self._text, self._own)
                summary["authors"] = people or read_fields(self._text, self._with_own_spans())["authors"]
        else:
            wanted = ("title", *_VENUES) if printed["authors"] else ("title", "author", *_VENUES)
            row = read_fields(self._text, [span for span in self._labelled if span["label"] in wanted])
            summary = {"title": row["title"], "venue": row["journal"] or row["booktitle"], "authors": row["authors"]}
        if not printed["doi"] and not self._identifier and "/" in self._text:
            summary |= {found.label: found.value for found in reversed(self._identifiers())}
            if summary.get("doi") and self._text.lower().endswith(summary["doi"]):  # no venue came between
                summary["doi"] = summary["doi"].removesuffix((printed["volume"] or "") + (printed["issue"] or ""))
        return summary

    def row(self) -> Row:
        spans = self._with_own_spans()
        spans = sorted(spans + self._numbers(spans), key=itemgetter("start"))
        return read_fields(self._text, spans, self._identifiers(), annotated_people(self._text, self._own))

    def _whole_title(self, spans: list[Span], authors_start: int) -> list[Span]:
        title = self._text[:authors_start].rstrip(", ")
        if len(title) < 3 or not title.endswith("."):
            return spans
        return [Span(label="title", start=0, end=self._bare_end(0, len(title)), score=_lowest_score(spans))]

    def _whole_venue(self, spans: list[Span], authors_end: int) -> list[Span]:
        venue = _LONE_VENUE.fullmatch(self.without_identifiers(), authors_end)
        is_book = "." not in self._text[:authors_end]  # its title follows the authors
        if not venue or is_book or any(span["label"] in ("editor", "publisher") for span in spans[1:]):
            return spans
        label = next((span["label"] for span in spans if span["label"] in _VENUES), venue_column(venue[1]))
        return [Span(label=label, start=venue.start(1), end=venue.end(1), score=_lowest_score(spans))]

    def _identifiers(self) -> list[Identifier]:
        if self._found is None:
            after = self._venue or self._title
            venue_start = after.start if after and after.start > 0 else None
            self._found = glued.head_identifiers(self._text, venue_start, self._identifier)
        return self._found

    def _with_own_spans(self) -> list[Span]:
        own = [("title", *self._title[:2])] if self._title else []
        if authors := [span for span in self._own if span.label in ("author", "given", "family")]:
            own.append(("author", min(authors).start, max(span.end for span in authors)))
        elif self._own and (names := self._unmarked_authors()):
            own.append(("author", *names.span()))
        if self._venue:
            start, end, _ = self._venue
            is_book = any(span["label"] in ("editor", "publisher") and span["start"] >= end for span in self._labelled)
            own.append(("booktitle" if is_book else venue_column(self._text[start:end]), start, end))
        marked = [
            Span(label=label, start=start, end=self._bare_end(start, end), score=1.0) for label, start, end in own
        ]
        taken = {label for label, _, _ in own} | set(_VENUES if self._venue else ())
        last = max([self._own_end, *(end for _, _, end in own)])
        return marked + [span for span in self._labelled if span["start"] >= last and span["label"] not in taken]

    def _unmarked_authors(self) -> re.Match[str] | None:
        """`s2orc_v2` marks titles and venues, but not the names between them."""
        start = self._title.end + 2 if self._title and self._title.start == 0 else 2 * self._text.startswith(". ")
        end = min((span.start for span in self._own if span.start >= start), default=len(self._text))
        return _NAMES.match(self._text, start, end)

    def _bare_end(self, start: int, end: int) -> int:
        return start + (len(self._text[start:end].rstrip(" ,.")) or end - start)

    def _numbers(self, spans: list[Span]) -> list[Span]:
        """The year, and the volume where the digits before the year can mean nothing else."""
        named = [span for span in spans if span["label"] in ("title", "author", *_VENUES)]
        venue_ends = [span["end"] for span in named if span["label"] in _VENUES]
        ends = venue_ends[:1] or [span["end"] for span in named[:2]]
        start = max([*ends, self._own_end])
        tail = self.without_identifiers()[start:]
        if not (year := glued.find_year(tail)):
            return []
        is_journal = any(span["label"] == "journal" for span in named)
        found = [glued.find_volume(tail[: year.start]) if is_journal else None, year]
        return [Span(label=s.label, start=start + s.start, end=start + s.end, score=1.0) for s in found if s]


def _lowest_score(spans: list[Span]) -> float:
    return min((span["score"] for span in spans), default=0.5)
