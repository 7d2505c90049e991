"""What a page is made of."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from paperlode.answers.database import Row
from paperlode.report import charts
from paperlode.report.listing import Listing
from paperlode.report.wording import NOT_ANALYSED, fraction, interval, number, percent
from paperlode.report.years import Years, year_label


@dataclass(frozen=True)
class Numbers:
    """The table behind a chart."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    svg: Markup | None = None  # None when there is nothing to draw, and the caption says why
    numbers: Numbers | None = None


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    introduction: str
    figures: Sequence[Figure] = ()
    listing: Listing | None = None


def not_analysed(id: str, title: str, *extractors: str) -> Section:
    needed = f"{' and '.join(extractors)} extractor{'s' * (len(extractors) > 1)}"
    return Section(id, title, f"Not analysed: this needs the {needed}. That does not mean that there is none to find.")


def share_numbers(heading: str, rows: Sequence[Row]) -> Numbers:
    """Each row has a `name`, and the columns of an indicator."""
    header = [heading, "Papers", "Share", "95% interval"]
    cells = [[row["name"], fraction(row), percent(row["share"]), interval(row)] for row in rows]
    if any(row["not_analysed"] for row in rows):
        header.append(NOT_ANALYSED.capitalize())
        cells = [[*own, number(row["not_analysed"])] for own, row in zip(cells, rows, strict=True)]
    return Numbers(header, cells)


def share_figure(title: str, caption: str, heading: str, rows: list[Row], colours: charts.Colours, axis: str) -> Figure:
    drawn = [row | {"value": row["share"], "text": percent(row["share"])} for row in rows]
    return Figure(title, caption, charts.bars(drawn, colours, axis, shares=True), share_numbers(heading, rows))


def trend_figure(title: str, caption: str, groups: list[Row], years: Years, colours: charts.Colours) -> Figure:
    """A share in each year. The groups are rows of an indicator whose dimension is `year`."""
    rows = [row | {"name": year_label(row["label"])} for row in groups]
    svg = charts.shares_by_year(rows, years.labels(), colours, "Share of the year's papers")
    return Figure(title, caption, svg, share_numbers("Year", rows))
