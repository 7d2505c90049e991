"""The figures at the top of the page."""

from typing import NamedTuple

from paperlode.answers.database import Database, Row
from paperlode.report.wording import fraction, interval, percent

_CLAIMS = {
    "has_statement": ("sharing", "say whether their data are available"),
    "shares_data": ("sharing", "put their data in a repository"),
    "shares_code": ("sharing", "share their code"),
    "reuses_data": ("sharing", "reuse the data of others"),
    "software": ("software", "use a named program"),
    "dataset": ("dataset", "use a named dataset"),
}
_OVERALL = """
    SELECT indicator AS name, * FROM indicators WHERE dimension = 'all'
    UNION ALL BY NAME SELECT kind AS name, * FROM funnel WHERE dimension = 'all' AND step = 'use'"""


class Headline(NamedTuple):
    topic: str
    claim: str
    value: str | None  # None when no paper was analysed
    details: list[str]


def headlines(database: Database) -> list[Headline]:
    rows = {row["name"]: row for row in database.rows(_OVERALL)}
    return [_headline(*about, rows[name]) for name, about in _CLAIMS.items() if name in rows]


def _headline(topic: str, claim: str, row: Row) -> Headline:
    if not row["denominator"]:
        return Headline(topic, claim, None, [])
    left_out = [f"{row['not_analysed']:,} not analysed"] if row["not_analysed"] else []
    return Headline(topic, claim, percent(row["share"]), [fraction(row), f"95% CI {interval(row)}", *left_out])
