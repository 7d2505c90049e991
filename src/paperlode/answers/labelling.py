"""The rows that the models are least sure of, as labels for a person to correct and `paperlode train` to read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from paperlode.answers.database import Database
from paperlode.answers.formats import TEXT_WRITERS
from paperlode.answers.output import output_file
from paperlode.errors import UsageError
from paperlode.training.conversion import label_format, new_file, write_new
from paperlode.training.span_files import Example, LabelledSpan

_KINDS = {"dataset_mentions": "dataset", "software_mentions": "software"}
_CLASSES = {"sharing_statements": "availability AS label", "data_links": "role AS label, repository, accession"}
_TABLES = (*_KINDS, "bibliography", *_CLASSES)
_LONGEST_LEAD_IN = 30  # characters

_REFERENCES = """
SELECT paper_id, raw, spans, list_min([span.score FOR span IN spans]) AS certainty
FROM bibliography WHERE is_reference AND certainty IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY raw ORDER BY certainty, paper_id, ref_id) = 1
ORDER BY certainty, paper_id, ref_id LIMIT $count
"""
# One sentence for each doubtful name, since a second one teaches little. All the sentence's names come with it.
_MENTIONS = """
WITH doubtful AS (
    SELECT paper_id, sentence, score FROM {table}
    QUALIFY row_number() OVER (PARTITION BY lower(mention) ORDER BY score, mention_id) = 1
), chosen AS (
    SELECT paper_id, sentence, min(score) AS certainty FROM doubtful GROUP BY ALL
    ORDER BY certainty, paper_id, sentence LIMIT $count
)
SELECT paper_id, sentence, first(section ORDER BY char_start), list((char_start, mention) ORDER BY char_start)
FROM chosen JOIN {table} USING (paper_id, sentence)
GROUP BY paper_id, sentence, certainty ORDER BY certainty, paper_id, sentence
"""
_SENTENCES = """
SELECT paper_id AS doc, sentence AS text, {label}, score FROM {table}
QUALIFY row_number() OVER (PARTITION BY sentence ORDER BY score, paper_id, char_start, label) = 1
ORDER BY score, doc, text LIMIT $count
"""


def export_least_certain(database: Database, table: str, count: int, out: str | None, format_name: str | None) -> None:
    if table not in _TABLES:
        raise UsageError(f"--least-certain is for the tables that a model fills: {', '.join(_TABLES)}.")
    if count < 1 or out is None:
        raise UsageError("Give --least-certain a number of rows, and --out a new file for them.")
    file = new_file(out)
    if table in _CLASSES:
        _write_sentences(database, table, count, file, (format_name or file.suffix[1:]).lower())
        return
    chosen = label_format(format_name, file)
    write_new(file, _mentions(database, table, count) if table in _KINDS else _references(database, count), chosen)


def _write_sentences(database: Database, table: str, count: int, file: Path, format_name: str) -> None:
    if format_name not in ("csv", "jsonl") or (format_name == "csv") != (file.suffix.lower() == ".csv"):
        raise UsageError(f"The labels of {table} are classes, not spans. Name a .csv or a .jsonl file.")
    rows = database.connection.sql(_SENTENCES.format(table=table, label=_CLASSES[table]), params={"count": count})
    with output_file(str(file)) as out:
        TEXT_WRITERS[format_name](rows, out)


def _references(database: Database, count: int) -> list[Example]:
    rows = database.connection.execute(_REFERENCES, {"count": count}).fetchall()
    return [_labelled_part(raw, spans, paper) for paper, raw, spans, _ in rows]


def _labelled_part(raw: str, spans: Sequence[dict[str, Any]], paper: str) -> Example:
    """S2ORC may print an entry twice, and only the second has spans. The first would be learnt as no field."""
    first = min(span["start"] for span in spans)
    cut = first if first > _LONGEST_LEAD_IN else 0
    return Example(raw[cut:], [LabelledSpan(s["start"] - cut, s["end"] - cut, s["label"]) for s in spans], paper)


def _mentions(database: Database, table: str, count: int) -> list[Example]:
    rows = database.connection.execute(_MENTIONS.format(table=table), {"count": count}).fetchall()
    return [
        Example(sentence, _placed(sentence, names, _KINDS[table]), paper, section)
        for paper, sentence, section, names in rows
    ]


def _placed(sentence: str, names: Sequence[tuple[int, str]], label: str) -> list[LabelledSpan]:
    """The table has offsets into the paper. The sentence starts where the most names then fall into place."""
    by_start = defaultdict(list)
    for offset, name in names:
        whole_words = re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", sentence)
        for match in list(whole_words) or re.finditer(re.escape(name), sentence):
            by_start[offset - match.start()].append(LabelledSpan(*match.span(), label))
    return max(by_start.values(), key=len, default=[])
