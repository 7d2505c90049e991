"""Labelled rows, and the papers that they stand for. A row is an article, a case or a statement."""

import json
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

from paperlode.errors import UsageError
from paperlode.paper import Block, BlockKind, Entry, Heading, Paper
from paperlode.readers import read_records
from paperlode.schemas.sharing import AVAILABILITIES, LINK_ROLES
from paperlode.sharing.statements import NOTHING
from paperlode.spreadsheets import read_table
from paperlode.training.span_files import read_json_lines

Labelled = dict[str, Any]
HEADING = "Data Availability"
# The public sets' names for our classes.
SYNONYMS = {
    "future_with_link": "future",
    "future_no_link": "future",
    "source_unspecific": "third_party",
    "figure_source_data": "in_article",
    "public": "open_repository",
    "none": NOTHING,
}
SHARING_VERDICTS = ("own_open", "restricted", "not_open")  # on a whole article, of which the row is an excerpt
LABELS = (*AVAILABILITIES, *LINK_ROLES, NOTHING)
_BLOCK_KINDS: dict[str, BlockKind] = {"caption": "caption", "table_row": "table"}


def read_labelled(path: Path) -> list[Labelled]:
    """JSON Lines, or a spreadsheet with `text` and `label`. Labels come back under our names, as `label`."""
    if path.suffix.lower() in (".csv", ".tsv"):
        columns = {"text": ("sentence", "statement"), "label": ("availability", "role", "class"), "doc": ("paper_id",)}
        numbered: Iterable[tuple[int, Any]] = read_table(path, columns, ["text", "label"])
    else:
        numbered = read_json_lines(path)
    rows = [_checked(row, f"{path}, line {line}") for line, row in numbered]
    if not rows:
        raise UsageError(f"{path} has no labelled row.")
    return rows


def _checked(row: Labelled, where: str) -> Labelled:
    given = "_".join(str(row.get("label", "")).lower().replace("-", " ").split())
    label = SYNONYMS.get(given, given)
    if label not in (*LABELS, *SHARING_VERDICTS):
        raise UsageError(f"{where}: the label {row.get('label')!r} is unknown. Choose from {', '.join(LABELS)}.")
    paragraphs = row.get("paragraphs", row.get("contexts", [row]))
    if not isinstance(paragraphs, list) or not all(_has_text(paragraph) for paragraph in paragraphs):
        raise UsageError(f"{where}: give a `text`, or `contexts` or `paragraphs` that each have a `text`.")
    return {**row, "label": label, "doc": row.get("doc") or row.get("text") or where}


def _has_text(paragraph: Any) -> bool:
    return isinstance(paragraph, dict) and isinstance(paragraph.get("text"), str)


def read_set(data: Path, name: str, splits: Sequence[str]) -> list[Labelled]:
    return [row for split in splits for row in read_labelled(data / "sharing" / f"{name}.{split}.jsonl.gz")]


def as_paper(row: Labelled) -> Paper:
    """A statement goes under an availability heading, unless it is an excerpt that brings its own."""
    if "text" in row:
        section = HEADING if row["label"] in (*AVAILABILITIES, NOTHING) and "tags" not in row else None
        return _paper(row, [{"section": section, "text": line} for line in row["text"].splitlines()])
    return _paper(row, row.get("paragraphs") or row.get("contexts") or [])


def _paper(row: Labelled, paragraphs: Sequence[Labelled]) -> Paper:
    text, blocks, headings, entries = "", list[Block](), list[Heading](), list[Entry]()
    for (kind, section), group in groupby(paragraphs, lambda each: (each.get("kind"), each.get("section") or "")):
        texts = [paragraph["text"] for paragraph in group]
        if not headings or headings[-1].text != section:
            headings.append(Heading(section))
        for part in ["\n".join(texts)] if kind == "table_row" else texts:
            start, text = len(text), f"{text}{part}\n\n"
            if kind == "reference":
                entries.append(Entry(f"b{len(entries)}", start, start + len(part), "printed"))
            elif part:
                blocks.append(Block(start, start + len(part), _BLOCK_KINDS.get(kind, "paragraph"), len(headings) - 1))
    return Paper(str(row["doc"]), text, blocks, headings, entries=entries)


def as_glued_paper(row: Labelled) -> Paper:
    """A statement as S2ORC delivers it: unmarked and glued between two headings, and read by the S2ORC reader."""
    body, reference = "We describe a study.", "A title. A Author, A Journal. 2020"
    text = f"{body}\nAcknowledgementsWe thank the staff.{HEADING}{row['text']}Competing interestsNone.\n{reference}"
    spans = {"paragraph": (0, len(body)), "bibentry": (len(text) - len(reference), len(text))}
    annotations = {name: json.dumps([{"start": start, "end": end}]) for name, (start, end) in spans.items()}
    record = {"corpusid": 1, "content": {"text": text, "annotations": annotations}}
    return next(each.paper for each in read_records(BytesIO(json.dumps(record).encode()), "glued") if each.paper)
