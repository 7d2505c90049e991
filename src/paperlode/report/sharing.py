"""The part on open-science indicators."""

from collections.abc import Iterator

from paperlode.answers.cohort import dimension_of
from paperlode.answers.database import Database, Row
from paperlode.answers.views.papers import SHARING_FLAGS
from paperlode.report import charts
from paperlode.report.parts import Figure, Section, not_analysed, share_figure, share_numbers, trend_figure
from paperlode.report.wording import counted, percent, shortened
from paperlode.report.years import Years, chart_years
from paperlode.sharing.repositories import Repository, read_repositories

_COLOURS = charts.COLOURS["sharing"]
_GROUPS_DRAWN, _GROUPS_LISTED, _REPOSITORIES = 10, 100, 10
_LONGEST_GROUP = 26
_INDICATORS = {  # in full, and over a narrow column
    "has_statement": ("Availability statement", "State-\nment"),
    "shares_data": ("Data in a repository", "Data\nshared"),
    "shares_code": ("Code shared", "Code\nshared"),
    "on_request": ("Data on request", "On\nrequest"),
    "reuses_data": ("Data reused", "Data\nreused"),
}
_LARGEST_GROUPS = """
    WITH own AS (FROM internal.group_counts WHERE dimension = $1)
    SELECT indicators.*, papers, (SELECT count(label) FROM own) AS labels
    FROM indicators JOIN (
        (FROM own WHERE label IS NOT NULL ORDER BY papers DESC, label LIMIT $2) UNION ALL FROM own WHERE label IS NULL
    ) AS largest ON indicators.dimension = largest.dimension AND indicators.label IS NOT DISTINCT FROM largest.label
    ORDER BY indicators.label IS NULL, papers DESC, indicators.label, list_position($3, indicator)"""


def sharing_section(database: Database) -> Section:
    title = "Sharing of data and code"
    overall = {row["indicator"]: row for row in database.rows("FROM indicators WHERE dimension = 'all'")}
    if not any(row["denominator"] for row in overall.values()):
        return not_analysed("sharing", title, "sharing")
    years = chart_years(database)
    figures = [
        _overall(overall),
        *(_trend(database, indicator, years) for indicator in _INDICATORS),
        *_cohort_groups(database),
        _groups(database, "field", "field", "A paper counts in each of its fields."),
        _groups(database, "venue", "venue"),
        _repositories(database, "created", "Where data are deposited", "for their own data"),
        _repositories(database, "reused", "Where reused data come from", "for data that they reuse"),
    ]
    introduction = (
        "What the papers say of their own data and code. Each paper counts once, and lines show 95% intervals. "
        f"{charts.SMALL_YEARS}{years.note}"
    )
    return Section("sharing", title, introduction, figures)


def _overall(overall: dict[str, Row]) -> Figure:
    rows: list[Row] = [overall[indicator] | {"name": name} for indicator, (name, _) in _INDICATORS.items()]
    caption = f"Of {counted(rows[0]['denominator'], 'paper')} analysed. A paper may count under several."
    return share_figure("All years together", caption, "Indicator", rows, _COLOURS, "Share of papers")


def _trend(database: Database, indicator: str, years: Years) -> Figure:
    rows = database.rows("FROM indicators WHERE dimension = 'year' AND indicator = ? ORDER BY label", indicator)
    meaning = SHARING_FLAGS[indicator]
    caption = f"A paper counts if {meaning[0].lower()}{meaning[1:]}"
    return trend_figure(f"{_INDICATORS[indicator][0]}, by year", caption, rows, years, _COLOURS)


def _groups(database: Database, dimension: str, noun: str, note: str = "") -> Figure:
    rows = database.rows(_LARGEST_GROUPS, dimension, _GROUPS_LISTED, list(_INDICATORS))
    if not rows[0]["labels"]:
        return Figure(f"By {noun}", f"No paper has a known {noun}.")
    drawn = [*dict.fromkeys(row["label"] for row in rows if row["label"] is not None)][:_GROUPS_DRAWN]
    cells = [_cell(row) for row in rows if row["label"] is None or row["label"] in drawn]
    strongest = max(cell["strength"] for cell in cells) or 1
    cells = [cell | {"strength": cell["strength"] / strongest} for cell in cells]
    svg = charts.grid(cells, [short for _, short in _INDICATORS.values()], _COLOURS, "Share of the row's papers")
    named = [row | {"name": f"{row['label'] or 'Unknown'}: {_INDICATORS[row['indicator']][0]}"} for row in rows]
    extent = f"The {len(drawn)} largest of {rows[0]['labels']:,}. " if rows[0]["labels"] > len(drawn) else ""
    caption = f"{extent}In brackets, the papers analysed; rows under {charts.FEW_PAPERS} are not shaded. {note}"
    return Figure(f"By {noun}", caption, svg, share_numbers(noun.capitalize(), named))


def _cell(row: Row) -> Row:
    size = f" ({row['denominator']:,})"
    return {
        "key": row["label"],
        "name": shortened(row["label"] or "Unknown", _LONGEST_GROUP - len(size)) + size,
        "column": _INDICATORS[row["indicator"]][1],
        "text": percent(row["share"]),
        "strength": row["share"] if row["denominator"] >= charts.FEW_PAPERS else 0,
    }


def _cohort_groups(database: Database) -> Iterator[Figure]:
    for column in database.cohort.columns if database.cohort else ():
        yield _groups(database, dimension_of(column), column)


def _repositories(database: Database, role: str, title: str, purpose: str) -> Figure:
    rows = database.rows(
        "FROM repository_shares WHERE dimension = 'all' AND role = ? ORDER BY numerator DESC, repository LIMIT ?",
        *(role, _REPOSITORIES),
    )
    if not rows:
        return Figure(title, f"No papers name a known repository {purpose}.")
    caption = (
        f"Of the {counted(rows[0]['denominator'], 'paper')} that name a known repository {purpose}. Some name several."
    )
    names = {each.key: _name_of(each) for each in read_repositories()}
    named = [row | {"name": names.get(row["repository"], row["repository"].capitalize())} for row in rows]
    return share_figure(title, caption, "Repository", named, _COLOURS, "Share of those papers")


def _name_of(repository: Repository) -> str:
    """The first of its names that fits beside a bar."""
    names = (*repository.names[:1], *repository.acronyms, *repository.names[1:])
    return next((name for name in names if len(name) <= charts.LONGEST_LABEL), repository.key)
