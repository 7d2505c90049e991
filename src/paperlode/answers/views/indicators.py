"""Open-science indicators: shares of papers, by year, field, venue and a cohort's own columns."""

from paperlode.answers.views.definition import KIND, KINDS, View
from paperlode.answers.views.papers import SHARING_FLAGS

MACROS = (
    # One end of Wilson's 95% interval; `side` is -1 or 1.
    """wilson(k, n, side) AS CASE WHEN n = 0 THEN NULL WHEN k = if(side < 0, 0, n) THEN k / n
        ELSE (k + 1.959964 ^ 2 / 2 + side * 1.959964 * sqrt(k * ((n - k) / n) + 1.959964 ^ 2 / 4)) / (n + 1.959964 ^ 2)
        END""",
)

_GROUP = {
    "dimension": "`all`, `year`, `field`, `venue`, or `cohort:` and a column of your list.",
    "label": "The year, field, venue or cell, as text. Null for the papers without one.",
}
_SHARE_SQL = """numerator, denominator, not_analysed, numerator / nullif(denominator, 0) AS share,
    wilson(numerator, denominator, -1) AS low, wilson(numerator, denominator, 1) AS high"""
_SHARE = {
    "not_analysed": "The group's papers that the extractor did not read. They are in neither count.",
    "share": "`numerator / denominator`. Null when the denominator is 0.",
    "low": "Lower end of the share's 95% Wilson interval.",
    "high": "Upper end.",
}
_ANALYSED = {"sharing": "has_statement", **{kind: f"uses_{kind}" for kind in KINDS}}
_FLAGS = (*SHARING_FLAGS, *(f"{verb}_{kind}" for kind in KINDS for verb in ("uses", "creates", "shares")))
_COUNTS = {
    "papers": "count(*)",
    **{f"{name}_analysed": f"count({flag})" for name, flag in _ANALYSED.items()},
    **{flag: f"count(nullif({flag}, false))" for flag in _FLAGS},
}
_STEPS = {
    "use": ("uses_{}", "{}_analysed"),
    "create": ("creates_{}", "uses_{}"),
    "share": ("shares_{}", "creates_{}"),
    "share_of_all": ("shares_{}", "{}_analysed"),
}


def _in_groups(rows: str) -> str:
    """Each of the rows, once for each group of its paper."""
    return f"""(
        SELECT 'all' AS dimension, 'all' AS label, * FROM {rows}
        UNION ALL SELECT 'year', year::VARCHAR, * FROM {rows}
        UNION ALL SELECT 'venue', venue, * FROM {rows}
        UNION ALL SELECT 'field', unnest(if(len(fields) > 0, list_distinct(fields), [NULL])), * FROM {rows}
        UNION ALL SELECT dimension, label, {rows}.* FROM {rows}
            JOIN (SELECT DISTINCT paper_id, dimension, label FROM listed_papers WHERE dimension <> 'all')
            USING (paper_id)
    )"""


GROUP_TALLY = View(
    "group_tally",
    "tally",
    f"""
    SELECT dimension, label, {", ".join(f"{count} AS {name}" for name, count in _COUNTS.items())}
    FROM {_in_groups("paper_indicators")} GROUP BY dimension, label""",
)

# The row without a repository counts the papers that have any.
REPOSITORY_TALLY = View(
    "repository_tally",
    "tally",
    f"""
    WITH links AS MATERIALIZED (
        SELECT paper_id, year, venue, fields, role, repository
        FROM paper_indicators JOIN (
            SELECT paper_id, role, repository FROM data_links WHERE subject = 'data' AND role <> 'mentioned'
            GROUP BY GROUPING SETS ((paper_id, role, repository), (paper_id, role))
        ) USING (paper_id)
    )
    SELECT dimension, label, role, repository, count(*) AS papers
    FROM {_in_groups("links")} GROUP BY dimension, label, role, repository""",
)

# PLoS ONE and PLOS ONE are one venue, under the spelling of most papers.
GROUP_SPELLINGS = View(
    "group_spellings",
    "metric",
    """
    SELECT dimension, label AS spelling, first_value(label) OVER (
        PARTITION BY dimension, if(dimension = 'venue', lower(label), label) ORDER BY sum(papers) DESC, label
    ) AS label
    FROM group_tally GROUP BY dimension, group_tally.label""",
)


def _respelt(tally: str) -> str:
    return f"""(
        SELECT {tally}.* REPLACE (spelt.label AS label) FROM {tally} JOIN group_spellings AS spelt
        ON spelt.dimension = {tally}.dimension AND spelling IS NOT DISTINCT FROM {tally}.label
    )"""


GROUP_COUNTS = View(
    "group_counts",
    "metric",
    f"""
    SELECT dimension, label, {", ".join(f"sum({name})::BIGINT AS {name}" for name in _COUNTS)}
    FROM {_respelt("group_tally")} GROUP BY dimension, label""",
)


def _shares(keys: str, rows: list[str]) -> str:
    """A row for each group and each of `rows`, which give the `keys`, numerator, denominator and papers analysed."""
    return f"""
    SELECT dimension, label, {keys}, {_SHARE_SQL}
    FROM (
        SELECT *, papers - analysed AS not_analysed
        FROM group_counts, LATERAL (VALUES {", ".join(rows)}) AS counted({keys}, numerator, denominator, analysed)
    )
    ORDER BY dimension, label, {keys}"""


INDICATORS = View(
    "indicators",
    "metric",
    _shares("indicator", [f"('{flag}', {flag}, sharing_analysed, sharing_analysed)" for flag in SHARING_FLAGS]),
    "An indicator in a group of papers. A paper counts once in each of its fields; venues ignore letter case.",
    {
        **_GROUP,
        "indicator": f"{', '.join(f'`{flag}`' for flag in SHARING_FLAGS)}: see `paper_indicators`.",
        "numerator": "Papers of which it is true.",
        "denominator": "Papers analysed.",
        **_SHARE,
    },
)

FUNNEL = View(
    "funnel",
    "metric",
    _shares(
        "kind, step",
        [
            f"('{kind}', '{step}', {above.format(kind)}, {below.format(kind)}, {kind}_analysed)"
            for kind in KINDS
            for step, (above, below) in _STEPS.items()
        ],
    ),
    "A step of the French Open Science Monitor's funnel, in a group of papers. It counts named datasets and programs. "
    "Each step lies within the one before: what a paper shares it has created, and what it creates it uses.",
    {
        **_GROUP,
        **KIND,
        "step": "`use`, of the papers analysed; `create`, of those that use; `share`, of those that create; "
        "`share_of_all`, of the papers analysed.",
        "numerator": "Papers that reach the step.",
        "denominator": "Papers that it is taken of.",
        **_SHARE,
    },
)

REPOSITORY_SHARES = View(
    "repository_shares",
    "metric",
    f"""
    SELECT dimension, label, role, repository, {_SHARE_SQL}
    FROM (
        SELECT dimension, label, role, repository, sum(papers)::BIGINT AS numerator,
            max(numerator) OVER (PARTITION BY dimension, label, role) AS denominator
        FROM {_respelt("repository_tally")} GROUP BY dimension, label, role, repository
    )
    JOIN (
        SELECT dimension AS own_dimension, label AS own_label, papers - sharing_analysed AS not_analysed
        FROM group_counts
    ) ON dimension = own_dimension AND label IS NOT DISTINCT FROM own_label
    WHERE repository IS NOT NULL
    ORDER BY dimension, label, role, numerator DESC, repository""",
    "A repository in a group of papers. A paper may use several, so the shares can add up to more than 1.",
    {
        **_GROUP,
        "role": "`created` for a paper's own data, `reused` for others'. Links to code are left out.",
        "repository": "The repository's key.",
        "numerator": "Papers that link to it in this role.",
        "denominator": "Papers that link to any repository in this role.",
        **_SHARE,
    },
)

COHORT_COVERAGE = View(
    "cohort_coverage",
    "metric",
    """
    SELECT dimension, label, count(DISTINCT listed_id) AS listed,
        count(DISTINCT listed_id) FILTER (paper_id IS NOT NULL) AS found, listed - found AS not_found
    FROM listed_papers WHERE listed_id IS NOT NULL GROUP BY dimension, label
    ORDER BY dimension, label""",
    "How much of your list the release holds. Empty without `--cohort`.",
    {
        "dimension": "`all`, or `cohort:` and a column of your list.",
        "label": "The cell. Null where it is blank.",
        "listed": "Distinct ids.",
        "found": "Of those, the ids that name a paper of the release.",
        "not_found": "The rest. They are in no other count.",
    },
)

VIEWS = (
    *(GROUP_TALLY, REPOSITORY_TALLY, GROUP_SPELLINGS, GROUP_COUNTS),
    *(INDICATORS, FUNNEL, REPOSITORY_SHARES, COHORT_COVERAGE),
)
