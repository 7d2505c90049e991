"""The years that a chart has room for."""

from dataclasses import dataclass

from paperlode.answers.database import Database
from paperlode.report.wording import NO_YEAR, counted

_MOST_YEARS = 25
_STRAY_PAPERS, _STRAY_SHARE = 10, 0.005  # a year below both would only stretch the axes


@dataclass(frozen=True)
class Years:
    dated: list[str]  # consecutive
    has_undated: bool
    papers_outside: int

    def labels(self, latest: int = _MOST_YEARS) -> list[str]:
        return [*self.dated[-latest:], *[NO_YEAR] * self.has_undated]

    @property
    def note(self) -> str:
        outside = counted(self.papers_outside, "paper")
        return f" Other years ({outside}) are not drawn." if self.papers_outside else ""


def chart_years(database: Database) -> Years:
    """The run of years with the most papers, without stray years at its ends."""
    rows = database.rows("SELECT label::INTEGER AS year, papers FROM internal.group_counts WHERE dimension = 'year'")
    papers = {row["year"]: row["papers"] for row in rows if row["year"] is not None}
    total = sum(papers.values())
    firm = sorted(year for year, count in papers.items() if count >= min(_STRAY_PAPERS, _STRAY_SHARE * total))
    runs = [[year for year in firm if last - _MOST_YEARS < year <= last] for last in reversed(firm)]
    best = max(runs, key=lambda run: sum(map(papers.__getitem__, run)), default=[])
    shown = range(best[0], best[-1] + 1) if best else range(0)
    outside = sum(count for year, count in papers.items() if year not in shown)
    return Years(list(map(str, shown)), len(papers) < len(rows), outside)


def year_label(year: int | str | None) -> str:
    return NO_YEAR if year is None else str(year)
