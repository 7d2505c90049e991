"""The parts on software and on datasets, which are alike."""

from collections import Counter

from markupsafe import Markup

from paperlode.answers.database import Database, Row
from paperlode.report import charts
from paperlode.report.listing import listing
from paperlode.report.parts import Figure, Numbers, Section, not_analysed, share_figure, trend_figure
from paperlode.report.wording import NOUNS, counted, number, percent, shortened
from paperlode.report.years import chart_years, year_label

_TITLES = {"software": "Software", "dataset": "Datasets"}
_EXTRACTORS = {"software": "software", "dataset": "datasets"}
_BARS, _RANKED_YEARS, _RANKED_ROWS, _RECENT_YEARS = 10, 11, 12, 5
_STEPS = {
    "use": "Use, of all papers",
    "create": "Create, of those using",
    "share": "Share, of those creating",
    "share_of_all": "Share, of all papers",
}
_CITING = {"cited_mentions": "mentions", "citing_papers": "papers"}
_TOTALS = """
    SELECT sum(analysed)::BIGINT AS analysed, sum(papers)::BIGINT AS papers, sum(mentions)::BIGINT AS mentions,
        sum(cited_mentions) / sum(mentions) AS cited_share, (SELECT count(*) FROM entities WHERE kind = $1) AS entities
    FROM mentions_by_year WHERE kind = $1"""


def kind_section(database: Database, kind: str) -> Section:
    [totals] = database.rows(_TOTALS, kind)
    if not totals["analysed"]:
        return not_analysed(kind, _TITLES[kind], _EXTRACTORS[kind])
    analysed = counted(totals["analysed"], "paper")
    if not totals["mentions"]:
        return Section(kind, _TITLES[kind], f"None found: no {NOUNS[kind]} is named in the {analysed} analysed.")
    entities = listing(database, kind, totals["entities"])
    introduction = (
        f"{counted(totals['mentions'], 'mention')} of {counted(totals['entities'], NOUNS[kind])}, "
        f"in {totals['papers']:,} of the {analysed} analysed. "
        f"{percent(totals['cited_share'])} of the mentions are formal citations: they point to the reference list."
    )
    figures = [
        _most_named(entities.rows[:_BARS], kind),
        _most_cited(entities.rows[:_BARS], kind),
        *(draw(database, kind) for draw in (_newcomers, _top_ten, _by_year, _per_paper, _by_section, _funnel)),
        _trend(database, kind, "use", f"Papers that use a named {NOUNS[kind]}"),
        _trend(database, kind, "share_of_all", f"Papers that share a named {NOUNS[kind]}"),
    ]
    return Section(kind, _TITLES[kind], introduction, figures, entities)


def _count_bars(rows: list[Row], column: str, kind: str) -> Markup:
    bars = [{"name": row["name"], "value": row[column], "text": number(row[column])} for row in rows]
    return charts.bars(bars, charts.COLOURS[kind], column.capitalize())


def _most_named(rows: list[Row], kind: str) -> Figure:
    svg = _count_bars([row | {"name": row["entity_name"]} for row in rows], "papers", kind)
    cells = [[row["entity_name"], number(row["papers"]), number(row["using_papers"])] for row in rows]
    numbers = Numbers(["Name", "Papers naming it", "Papers using it"], cells)
    return Figure(f"The most named {NOUNS[kind]}s", "A paper counts once, however often it names one.", svg, numbers)


def _most_cited(rows: list[Row], kind: str) -> Figure:
    bars = [
        {"name": row["entity_name"], "value": row["cited_share"], "text": percent(row["cited_share"])} for row in rows
    ]
    cells = [
        [row["entity_name"], *(f"{row[part]:,} of {row[whole]:,}" for part, whole in _CITING.items())] for row in rows
    ]
    svg = charts.bars(bars, charts.COLOURS[kind], "Share of its mentions", shares=True)
    caption = "Mentions that point to the reference list. Many papers cite only at the first mention."
    return Figure(
        "How often they are cited", caption, svg, Numbers(["Name", "Mentions citing", "Papers citing"], cells)
    )


def _newcomers(database: Database, kind: str) -> Figure:
    dated = chart_years(database).dated
    since = int(min(dated[1:][-_RECENT_YEARS:] or dated, default=0))
    rows = database.rows(
        "FROM newcomers WHERE kind = ? AND first_year >= ? ORDER BY papers DESC, mentions DESC, entity_id LIMIT ?",
        *(kind, since, _BARS),
    )
    if not rows:
        return Figure("Newcomers", "No name first appears in the latest years, or the papers span too few to tell.")
    named = [row | {"name": f"{shortened(row['entity_name'], 21)} ({row['first_year']})"} for row in rows]
    cells = [[row["entity_name"], str(row["first_year"]), number(row["papers"])] for row in rows]
    caption = f"First named in these papers in {since} or later, with that year. They may be older."
    return Figure("Newcomers", caption, _count_bars(named, "papers", kind), Numbers(["Name", "First", "Papers"], cells))


def _top_ten(database: Database, kind: str) -> Figure:
    rows: list[Row] = [
        row | {"column": year_label(row["year"])} for row in database.rows("FROM top_ten WHERE kind = ?", kind)
    ]
    years = chart_years(database).labels(_RANKED_YEARS)
    shown = [row for row in rows if row["column"] in years]
    points: Counter[str] = Counter()
    for row in shown:
        points[row["entity_id"]] += 20 - row["rank"]
    cells = [
        row | {"key": key, "name": row["entity_name"], "text": str(row["rank"]), "strength": 1.1 - row["rank"] / 10}
        for key, _ in points.most_common(_RANKED_ROWS)
        for row in shown
        if row["entity_id"] == key
    ]
    by_year: dict[str, list[str]] = {}
    for row in rows:
        by_year.setdefault(row["column"], []).append(f"{row['entity_name']} ({row['mentions']:,})")
    return Figure(
        "The top ten of each year",
        "Rank by mentions, for the names that are most often in the top ten.",
        charts.grid(cells, years, charts.COLOURS[kind], "Year of publication", upright=True) if cells else None,
        Numbers(["Year", "Top ten (mentions)"], [[year, ", ".join(names)] for year, names in by_year.items()]),
    )


def _by_year(database: Database, kind: str) -> Figure:
    found = database.rows("FROM mentions_by_year WHERE kind = ?", kind)
    rows: list[Row] = [row | {"name": year_label(row["year"])} for row in found]
    years = chart_years(database)
    series = {"mentions": "All mentions", "cited_mentions": "Formal citations"}
    cells = [[row["name"], *(number(row[column]) for column in ("analysed", *series))] for row in rows]
    return Figure(
        "Mentions and citations by year",
        f"Years with more papers have more mentions.{years.note}",
        charts.counts_by_year(rows, years.labels(), charts.COLOURS[kind], series),
        Numbers(["Year", "Papers analysed", *series.values()], cells),
    )


def _per_paper(database: Database, kind: str) -> Figure:
    rows = database.rows("FROM mentions_per_paper WHERE kind = ?", kind)
    [law] = database.rows("FROM power_law WHERE kind = ?", kind)
    caption = f"Of the papers with any, 80% have {law['p80']:,} or fewer. "
    line = []
    if exponent := law["exponent"]:
        last = max(law["x_min"], min(rows[-1]["mentions"], law["scale"] ** (1 / exponent)))  # it ends at one paper
        line = [{"mentions": x, "papers": law["scale"] * x**-exponent} for x in (law["x_min"], last)]
        tail = f"the {law['tail_papers']:,} papers with {law['x_min']:,} or more"
        caption += f"The line is a power law with exponent {exponent:.2f}, fitted to {tail}."
    else:
        caption += "They are too few to fit a power law."
    svg = charts.distribution([row for row in rows if row["mentions"]], line, charts.COLOURS[kind])
    cells = [[number(row["mentions"]), number(row["papers"])] for row in rows]
    return Figure("Mentions per paper", caption, svg, Numbers(["Mentions", "Papers"], cells))


def _by_section(database: Database, kind: str) -> Figure:
    found = database.rows("FROM mentions_by_section WHERE kind = ?", kind)
    rows: list[Row] = [row | {"name": row["section_class"].replace("_", " ").capitalize()} for row in found]
    cells = [[row["name"], number(row["mentions"]), percent(row["share"])] for row in rows]
    caption = "Sections are classed by their headings and their place in the paper."
    numbers = Numbers(["Section", "Mentions", "Share"], cells)
    return Figure("Where in the paper", caption, _count_bars(rows, "mentions", kind), numbers)


def _funnel(database: Database, kind: str) -> Figure:
    steps = {row["step"]: row for row in database.rows("FROM funnel WHERE dimension = 'all' AND kind = ?", kind)}
    rows = [steps[step] | {"name": name} for step, name in _STEPS.items()]
    caption = f"The funnel of the French Open Science Monitor, for named {NOUNS[kind]}s. Lines show 95% intervals."
    return share_figure("Use, create, share", caption, "Step", rows, charts.COLOURS[kind], "Share of papers")


def _trend(database: Database, kind: str, step: str, title: str) -> Figure:
    rows = database.rows("FROM funnel WHERE dimension = 'year' AND kind = ? AND step = ? ORDER BY label", kind, step)
    years = chart_years(database)
    return trend_figure(f"{title}, by year", charts.SMALL_YEARS + years.note, rows, years, charts.COLOURS[kind])
