"""Charts, drawn once as SVG, so that the page needs no library. Rows name their marks in `name`."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import altair as alt
import vl_convert
from markupsafe import Markup

from paperlode.answers.database import Row
from paperlode.report.wording import NO_YEAR, shortened

FEW_PAPERS = 30
SMALL_YEARS = f"Years with fewer than {FEW_PAPERS} papers have hollow dots: read little into them."
_WIDTH, _HEIGHT, _ROW = 380, 180, 21
_INK, _GREY = "#1d2733", "#55606e"
LONGEST_LABEL = 28
_GAP = " "
STYLE = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "background": "transparent",
    "aria": False,  # the page gives each chart's numbers as a table
    "view": {"stroke": None},
    "legend": {"labelFontSize": 11, "labelColor": _INK},
    "axis": {
        "labelFontSize": 11,
        "labelColor": _INK,
        "titleFontSize": 11,
        "titleColor": _GREY,
        "titleFontWeight": "normal",
        "gridColor": "#e6e9ed",
        "domainColor": "#b8c0c9",
        "tickColor": "#b8c0c9",
    },
}


class Colours(NamedTuple):
    dark: str
    light: str


# Hues of Okabe and Ito. Within a chart only lightness carries meaning, so it reads in grey too.
COLOURS = {
    "sharing": Colours("#007a5a", "#8fd3bd"),
    "software": Colours("#0067a3", "#9ccbe8"),
    "dataset": Colours("#b34e00", "#f3bf8f"),
    "together": Colours("#8f4673", "#e3b5cf"),
}


def bars(
    rows: Sequence[Row], colours: Colours, axis: str, *, shares: bool = False, longest: int = LONGEST_LABEL
) -> Markup:
    """A bar of `value` with its `text` for each row, and a line from `low` to `high` where rows have them."""
    top = max(row.get("high") or row["value"] or 0 for row in rows) or 1
    values: list[Row] = [
        # At the end of an interval, the text would be read as that end's value: it goes in a column instead.
        {key: row.get(key) for key in ("value", "text", "low", "high")}
        | {"name": name, "text_at": top * 1.04 if "high" in row else row["value"]}
        for row, name in zip(rows, _labels([row["name"] for row in rows], longest), strict=True)
    ]
    base = _chart(values).encode(y=alt.Y("name:N", sort=[value["name"] for value in values], axis=_names()))
    x = alt.X("value:Q", title=axis, scale=alt.Scale(domain=[0, top], nice=False), axis=_amounts(top, shares))
    layers = [
        base.mark_bar(color=colours.light, height=_ROW - 6).encode(x=x),
        base.mark_rule(color=colours.dark, strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", dx=4, color=_INK).encode(x="text_at:Q", text="text:N"),
    ]
    return _svg(layers, _ROW * len(rows))


def shares_by_year(rows: Sequence[Row], years: list[str], colours: Colours, axis: str) -> Markup:
    """A dot at `share` and a line from `low` to `high`. The wide intervals of small years may run off the top."""
    values = [
        {key: row[key] for key in ("name", "share", "low", "high")} | {"few": row["denominator"] < FEW_PAPERS}
        for row in rows
        if row["name"] in years and row["denominator"]
    ]
    firm = [value["high"] for value in values if not value["few"]] or [value["high"] for value in values]
    top = min(1, 1.05 * max([0.01, *firm, *(value["share"] for value in values)]))
    base = _chart(values).encode(x=_year_axis(years))
    y = alt.Y("share:Q", title=axis, scale=alt.Scale(domain=[0, top], clamp=True), axis=_amounts(top, True))
    line = alt.when("datum.few").then(alt.value(colours.light)).otherwise(alt.value(colours.dark))
    fill = alt.when("datum.few").then(alt.value("white")).otherwise(alt.value(colours.dark))
    layers = [
        base.mark_rule(strokeWidth=1.5).encode(y=alt.Y("low:Q", title=axis), y2="high:Q", color=line),
        base.mark_point(size=34, opacity=1, stroke=colours.dark, strokeWidth=1.2).encode(y=y, fill=fill),
    ]
    return _svg(layers, _HEIGHT)


def counts_by_year(rows: Sequence[Row], years: list[str], colours: Colours, series: dict[str, str]) -> Markup:
    """Two counts, the second a part of the first. `series` gives the name of each column."""
    values = [
        {"name": row["name"], "count": row[column], "series": name}
        for column, name in series.items()
        for row in rows
        if row["name"] in years
    ]
    scale = alt.Scale(domain=list(series.values()), range=[colours.light, colours.dark])
    top = max((value["count"] or 0 for value in values), default=0)
    chart = _chart(values).mark_bar()
    encoded = chart.encode(
        x=_year_axis(years),
        y=alt.Y("count:Q", title="Mentions", stack=None, axis=_amounts(top, False)),
        color=alt.Color("series:N", scale=scale, legend=alt.Legend(orient="top", title=None, offset=6)),
    )
    return _svg([encoded], _HEIGHT)


def distribution(rows: Sequence[Row], fitted: Sequence[Row], colours: Colours) -> Markup:
    """`papers` against `mentions` on logarithmic axes: dots for the counts, a line for the fit."""
    x, y = (_log_axis(max(row[column] for row in rows)) for column in ("mentions", "papers"))
    encoding = {
        "x": alt.X("mentions:Q", title="Mentions in a paper (log scale)", **x),
        "y": alt.Y("papers:Q", title="Papers (log scale)", **y),
    }
    dots = _chart([{"mentions": row["mentions"], "papers": row["papers"]} for row in rows])
    layers = [
        dots.mark_circle(color=colours.dark, opacity=0.55, size=28).encode(**encoding),
        _chart(fitted).mark_line(color=_INK, strokeWidth=1.5, strokeDash=[5, 3]).encode(**encoding),
    ]
    return _svg(layers, _HEIGHT)


def grid(cells: Sequence[Row], columns: list[str], colours: Colours, axis: str, *, upright: bool = False) -> Markup:
    """A `text` for each `name` and `column`, shaded by its `strength` from 0 to 1. Cells of one row share a `key`."""
    names = {cell["key"]: cell["name"] for cell in cells}
    labels = dict(zip(names, _labels(list(names.values()), LONGEST_LABEL), strict=True))
    values = [
        {key: cell[key] for key in ("column", "text", "strength")} | {"name": labels[cell["key"]]} for cell in cells
    ]
    lines = {"labelAngle": -90} if upright else {"labelAngle": 0, "labelExpr": "split(datum.label, '\\n')"}
    base = _chart(values).encode(
        x=alt.X("column:N", title=axis, scale=alt.Scale(domain=columns), axis=_names(title=axis, **lines)),
        y=alt.Y("name:N", sort=list(labels.values()), axis=_names(grid=True, zindex=0)),
    )
    shade = alt.Scale(domain=[0, 0.7, 1], range=["#f4f6f8", colours.light, colours.light], interpolate="rgb")
    layers = [
        base.mark_rect(stroke="white", strokeWidth=1.5).encode(fill=alt.Fill("strength:Q", scale=shade, legend=None)),
        base.mark_text(color=_INK, fontSize=11).encode(text="text:N"),
    ]
    return _svg(layers, _ROW * len(labels))


def _chart(values: Sequence[Row]) -> Any:
    return alt.Chart(alt.InlineData(values=list(values)))


def _labels(names: list[str], longest: int) -> list[str]:
    """Short and distinct, since an axis would merge rows with the same label."""
    labels: list[str] = []
    for name in names:
        label = shortened(name, longest) + "\N{ZERO WIDTH SPACE}"
        while label in labels:
            label += "\N{ZERO WIDTH SPACE}"
        labels.append(label)
    return labels


def _names(title: str | None = None, **options: Any) -> alt.Axis:
    return alt.Axis(title=title, ticks=False, domain=False, labelLimit=210, labelPadding=5, **options)


def _amounts(top: float, shares: bool) -> alt.Axis:
    if shares:
        return alt.Axis(format=".2~%", tickCount=4)
    return alt.Axis(labelExpr="format(datum.value, '~s')", tickCount=max(1, min(4, int(top))), tickMinStep=1)


def _log_axis(top: int) -> dict[str, Any]:
    """Ticks at the powers of ten, and at 3, 30 and so on where there are few."""
    steps = (1, 3) if top < 1000 else (1,)
    ticks = [step * 10**power for power in range(math.ceil(math.log10(top)) + 1) for step in steps]
    scale = alt.Scale(type="log", domain=[0.85, max(3, top) * 1.2], nice=False)
    return {"scale": scale, "axis": alt.Axis(values=ticks, format="~s")}


def _year_axis(years: list[str]) -> alt.X:
    """Papers without a year stand apart, at the right."""
    dated = [year for year in years if year != NO_YEAR]
    step = 1 if len(dated) <= 6 else 2 if len(dated) <= 12 else 5
    gap = [_GAP * size for size in range(1, 2 + len(dated) // 10)] if dated and NO_YEAR in years else []
    ticks = [year for year in years if year == NO_YEAR or int(year) % step == 0]
    axis = alt.Axis(values=ticks, labelAngle=0, labelOverlap=False, labelExpr="split(datum.label, ' ')")
    domain = [*dated, *gap, *years[len(dated) :]]
    return alt.X("name:N", title="Year of publication", scale=alt.Scale(domain=domain), axis=axis)


def _svg(layers: list[Any], height: int) -> Markup:
    """Vega escapes the text that it draws."""
    chart = alt.layer(*layers).properties(
        width=_WIDTH, height=height, autosize=alt.AutoSizeParams(type="fit-x", contains="padding")
    )
    return Markup(vl_convert.vegalite_to_svg(chart.to_dict(validate=False) | {"config": STYLE}, allowed_base_urls=[]))
