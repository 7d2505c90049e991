"""The searchable list of the most named entities, with sentences that show each in use."""

import re
from dataclasses import dataclass

from paperlode.answers.database import Database, Row, leaders_sql
from paperlode.answers.views.definition import KINDS
from paperlode.report.wording import NOUNS

LISTED = 200
_QUOTES = 3
_CONTEXT = 200  # characters on each side of the mention
_LEADERS = f"""
    SELECT leaders.*, cited.title, cited.year, cited.doi, cited.papers AS reference_papers
    FROM ({leaders_sql(LISTED)}) AS leaders LEFT JOIN top_references AS cited USING (kind, entity_id)
    WHERE kind = ? ORDER BY leaders.papers DESC, entity_id"""
# One sentence from a paper. The best say that it is used, and are neither a fragment nor a whole table.
_EVIDENCE = """
    SELECT entity_id, mention, sentence, paper_id, title, year, doi
    FROM (
        SELECT entity_id, unnest(min(best, {count}), recursive := true) FROM (
            SELECT entity_id, min({{
                'passing': role = 'mentioned', 'awkward': length(sentence) NOT BETWEEN 60 AND 300, 'doubt': -score,
                'paper_id': paper_id, 'mention': mention, 'sentence': sentence
            }}) AS best
            FROM ({mentions}) WHERE entity_id IN (SELECT unnest(?)) GROUP BY entity_id, paper_id
        ) GROUP BY entity_id
    ) JOIN ({papers}) USING (paper_id)
    ORDER BY passing, awkward, doubt, paper_id"""


@dataclass(frozen=True)
class Listing:
    noun: str
    total: int
    rows: list[Row]  # of `entities`, with the top reference and `evidence`
    has_references: bool


def listing(database: Database, kind: str, total: int) -> Listing:
    rows: list[Row] = [row | {"evidence": []} for row in database.rows(_LEADERS, kind)]
    _add_evidence(database, KINDS[kind], {row["entity_id"]: row for row in rows})
    return Listing(NOUNS[kind], total, rows, "bibliography" in database.lake.tables)


def _add_evidence(database: Database, table: str, entities: dict[str, Row]) -> None:
    """Sentences are most of a lake, so reading stops as soon as every entity has enough."""
    for shards in database.scans.batches():
        wanted = [key for key, row in entities.items() if len(row["evidence"]) < min(_QUOTES, row["papers"])]
        if not wanted:
            return
        mentions, papers = (database.in_cohort(database.scans.table(name, shards)) for name in (table, "papers"))
        for found in database.rows(_EVIDENCE.format(count=_QUOTES, mentions=mentions, papers=papers), wanted):
            if len(evidence := entities[found["entity_id"]]["evidence"]) < _QUOTES:
                evidence.append(found | {"parts": split_at_mention(found["sentence"], found["mention"])})


def split_at_mention(sentence: str, mention: str) -> tuple[str, str, str]:
    """The text before, the mention, and the text after. A whole word is preferred: R is not the R of RNA."""
    found = re.search(rf"(?<!\w){re.escape(mention)}(?!\w)", sentence) or re.search(re.escape(mention), sentence)
    start, end = found.span() if found else (0, 0)
    before, after = sentence[:start], sentence[end:]
    return (
        before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:],
        sentence[start:end],
        after if len(after) <= _CONTEXT else after[:_CONTEXT] + "…",
    )
