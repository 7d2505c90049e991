"""Invented records in the `s2orc` layout, for tests."""

import gzip
import io
import json
import re
from collections import defaultdict
from typing import NamedTuple

from paperlode.readers import read_records


class Work(NamedTuple):
    """A cited work. With `printed` its entry is of the older generation, and without it of the newer."""

    title: str
    authors: str  # "Ada Lovelace, Alan Turing"
    venue: str
    volume: str = ""
    year: int | str = ""
    printed: str = ""
    doi: str = ""


class MarkedText:
    def __init__(self):
        self.text = ""
        self.spans = defaultdict(list)

    def write(self, text, name=None, **attributes):
        start = len(self.text)
        self.text += text
        if name:
            self.mark(name, start, **attributes)

    def mark(self, name, start, **attributes):
        span = {"start": start, "end": len(self.text)}
        self.spans[name].append(span | {"attributes": attributes} if attributes else span)

    def write_prose(self, prose, name):
        start = len(self.text)
        for plain, marker, target in re.findall(r"(.*?)(?:\{([^{}|]+)\|(\w*)\}|\Z)", prose, re.DOTALL):
            self.write(plain)
            if marker:
                kind = "figureref" if target.startswith("fig") else "bibref"
                self.write(marker, kind, **({"ref_id": target} if target else {}))
        self.mark(name, start)

    def write_entry(self, work, ref_id):
        start = len(self.text)
        if isinstance(work, str):
            self.write(work)
        else:
            self.write(work.title, "bibtitle")
            self.write(". ")
            for author in work.authors.split(", "):
                given, _, family = author.rpartition(" ")
                first = len(self.text)
                self.write(given, "bibauthorfirstname")
                self.write(" ")
                self.write(family, "bibauthorlastname")
                self.mark("bibauthor", first)
                self.write(", ")
            self.write(work.doi)
            self.write(work.venue, "bibvenue")
            self.write(f". {work.volume}{work.printed or work.year}")
        self.mark("bibentry", start, id=ref_id, **({"doi": work.doi} if getattr(work, "doi", "") else {}))


def s2orc_record(corpusid=1, title="An invented paper", sections=(), back_matter="", references=(), **more):
    """`sections` maps headings to a paragraph or a list of them, in which "{[1]|b0}" is a citation of entry b0.

    `back_matter` is written as it is, without spans. A reference is a Work or the entry's text.
    Also takes `abstract`, `captions` ("{Figure 1|fig_0}" refers to the first), `doi` and `license`.
    """
    marked = MarkedText()
    for after in ("\n\nA N Author\n\n", "\n"):
        marked.write("\n")
        marked.write(title, "title")
        marked.write(after)
    if "abstract" in more:
        marked.write_prose(more["abstract"], "abstract")
    for heading, paragraphs in dict(sections).items():
        marked.write("\n\n\n")
        marked.write(heading, "sectionheader")
        for paragraph in [paragraphs] if isinstance(paragraphs, str) else paragraphs:
            marked.write("\n\n")
            marked.write_prose(paragraph, "paragraph")
    for index, caption in enumerate(more.get("captions", ())):
        marked.write("\n")
        start = len(marked.text)
        marked.write("\n")
        marked.write(f"Figure {index + 1} .", "sectionheader")
        marked.write(f"\n{index + 1}")
        marked.write_prose(caption, "figurecaption")
        marked.mark("figure", start, id=f"fig_{index}")
    marked.write(f"\n{back_matter}\n")
    for index, work in enumerate(references):
        marked.write_entry(work, f"b{index}")
        marked.write("\n\n")
    return {
        "corpusid": corpusid,
        "externalids": {"doi": more.get("doi")},
        "content": {
            "source": {"oainfo": {"license": more.get("license")}},
            "text": marked.text,
            "annotations": {name: json.dumps(spans, separators=(",", ":")) for name, spans in marked.spans.items()},
        },
    }


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def shard(records):
    return gzip.compress(json_lines(records), mtime=0)


def read_bytes(data):
    return list(read_records(io.BytesIO(data), "input"))


def paper_of(record):
    (result,) = read_bytes(json_lines([record]))
    assert result.paper, result.reason
    return result.paper


def blocks_of(paper, *kinds):
    """(kind, heading, text) for each block of those kinds, or of all."""
    return [
        (kind, None if heading is None else paper.headings[heading].text, paper.text[start:end])
        for start, end, kind, heading in paper.blocks
        if not kinds or kind in kinds
    ]
