"""A study's figures as one plot: a row of panels for each part, and a panel for each test."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import vl_convert

from paperlode.report.charts import COLOURS, STYLE
from paperlode.training.experiments.study import Figure
from paperlode.training.experiments.tables import by_part

_SOURCES = ["Measured, with its 95% interval or deviation", "Published, on the paper's own data"]
_PANEL, _ROW = 135, 18


def as_png(title: str, figures: Sequence[Figure]) -> bytes:
    chart = alt.vconcat(*(_part(part, own) for part, own in by_part(figures).items()), title=title, spacing=24)
    style = STYLE | {"background": "white", "legend": {"orient": "top", "title": None, "labelLimit": 0}}
    return vl_convert.vegalite_to_png(chart.to_dict(validate=False) | {"config": style}, allowed_base_urls=[])


def _part(title: str, figures: Sequence[Figure]) -> Any:
    systems, tests = (list(dict.fromkeys(names)) for names in zip(*(each[1:3] for each in figures), strict=True))
    base = alt.Chart().encode(y=alt.Y("system:N", sort=systems, title=None, axis=alt.Axis(grid=True, labelLimit=0)))
    scale, axis = alt.Scale(domain=[0, 1], clamp=True), alt.Axis(format="%", values=[0, 0.5, 1], labelFlush=True)
    colours = [COLOURS["software"].dark, COLOURS["dataset"].dark]
    spread = base.mark_rule(color=colours[0]).encode(x="low:Q", x2="high:Q")
    points = base.mark_point(size=36, opacity=1).encode(
        x=alt.X("value:Q", title=None, scale=scale, axis=axis),
        color=alt.Color("source:N", scale=alt.Scale(domain=_SOURCES, range=colours)),
        shape=alt.Shape("source:N", scale=alt.Scale(domain=_SOURCES, range=["circle", "diamond"])),
    )
    data = alt.Data(values=[point for figure in figures for point in _points(figure)])  # type: ignore[no-untyped-call]
    panel = alt.layer(points, spread, data=data).properties(width=_PANEL, height=_ROW * len(systems))
    return panel.facet(column=alt.Column("test:N", sort=tests, title=None), title=title)


def _points(figure: Figure) -> list[dict[str, Any]]:
    result, place = figure.result, {"system": figure.system, "test": figure.test}
    low, high = result.low, result.high
    if result.deviation is not None:
        low, high = result.value - result.deviation, result.value + result.deviation
    measured = {**place, "source": _SOURCES[0], "value": result.value, "low": low, "high": high}
    published = {**place, "source": _SOURCES[1], "value": figure.published}
    return [measured] if figure.published is None else [measured, published]
