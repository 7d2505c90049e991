"""The part on datasets and programs that are used together."""

from paperlode.answers.database import Database, Row, leaders_sql
from paperlode.report import charts
from paperlode.report.listing import LISTED
from paperlode.report.parts import Figure, Numbers, Section, not_analysed
from paperlode.report.wording import NOUNS, number, percent, shortened

_BARS = 10


def together_section(database: Database) -> Section:
    title = "Used together"
    if len(database.rows("SELECT DISTINCT kind FROM mentions_by_year WHERE analysed > 0")) < len(NOUNS):
        return not_analysed("together", title, "software", "datasets")
    pairs = f"""
        WITH leaders AS ({leaders_sql(LISTED)})
        FROM used_together
        WHERE ('dataset', dataset_id) IN (SELECT (kind, entity_id) FROM leaders)
            AND ('software', software_id) IN (SELECT (kind, entity_id) FROM leaders)"""
    commonest = database.rows(f"{pairs} ORDER BY papers DESC, dataset_id, software_id LIMIT {_BARS}")
    if not commonest:
        return Section("together", title, "None found: no two papers use the same dataset with the same program.")
    closest = database.rows(f"{pairs} ORDER BY papers >= 5 DESC, jaccard DESC, dataset_id, software_id LIMIT {_BARS}")
    figures = [
        _pairs(commonest, "papers", "The commonest pairs", "Popular names meet often by chance.", "Papers using both"),
        _pairs(
            closest,
            "jaccard",
            "The closest pairs",
            "Papers that use both, of those that use either. Pairs in at least five papers come first.",
            "Share of papers using either",
        ),
    ]
    introduction = f"A dataset and a program that one paper uses, among the {LISTED} most named of each."
    return Section("together", title, introduction, figures)


def _pairs(rows: list[Row], measure: str, title: str, caption: str, axis: str) -> Figure:
    is_share = measure == "jaccard"
    bars = [
        {
            "name": f"{shortened(row['dataset_name'], 18)} + {shortened(row['software_name'], 16)}",
            "value": row[measure],
            "text": (percent if is_share else number)(row[measure]),
        }
        for row in rows
    ]
    cells = [
        [row["dataset_name"], row["software_name"], number(row["papers"]), percent(row["jaccard"])] for row in rows
    ]
    svg = charts.bars(bars, charts.COLOURS["together"], axis, shares=is_share, longest=37)
    return Figure(
        title, caption, svg, Numbers(["Dataset", "Program", "Papers using both", "Of those using either"], cells)
    )
