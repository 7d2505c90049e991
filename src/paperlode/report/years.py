"""The years that a chart has room for."""

from dataclasses import dataclass

from paperlode.answers.database import Database
from paperlode.report.wording import NO_YEAR, counted


@dataclass(frozen=True)
class Years:
    labels: list[str]  # consecutive years, and then NO_YEAR if any paper has none
    papers_outside: int

    @property
    def note(self) -> str:
        outside = counted(self.papers_outside, "paper")
        return f" Other years ({outside}) are under Numbers." if self.papers_outside else ""


def chart_years(database: Database, most: int = 25) -> Years:
    """The run of years with the most papers, so that a stray date does not stretch the axis."""
    rows = database.rows("SELECT label::INTEGER AS year, papers FROM internal.group_counts WHERE dimension = 'year'")
    papers = {row["year"]: row["papers"] for row in rows if row["year"] is not None}
    runs = [[year for year in papers if last - most < year <= last] for last in sorted(papers, reverse=True)]
    best = max(runs, key=lambda run: sum(map(papers.__getitem__, run)), default=[])
    labels = [str(year) for year in range(min(best), max(best) + 1)] if best else []
    outside = sum(papers.values()) - sum(map(papers.__getitem__, best))
    return Years([*labels, NO_YEAR] if len(papers) < len(rows) else labels, outside)


def year_label(year: int | str | None) -> str:
    return NO_YEAR if year is None else str(year)
