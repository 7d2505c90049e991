"""Where, when and how often papers name datasets and software, after Jiang et al. (2021), sections 3.1 and 3.2."""

from paperlode.answers.views.definition import KIND, KINDS, YEAR, View, union
from paperlode.schemas.table import SECTION_CLASSES

_FEWEST_IN_TAIL = 50

MACROS = (
    # Hurwitz's zeta function by the Euler-Maclaurin formula.
    """zeta(s, q) AS pow(q, -s) + pow(q + 1, -s) + pow(q + 2, -s) + pow(q + 3, -s) + pow(q + 4, -s)
        + pow(q + 5, -s) * ((q + 5) / (s - 1) + 0.5 + s / 12 / (q + 5)
            - s * (s + 1) * (s + 2) / 720 / pow(q + 5, 3))""",
)

SECTION_TALLY = View(
    "section_tally",
    "tally",
    union(
        f"SELECT '{kind}' AS kind, section_class, count(*) AS mentions FROM {table} GROUP BY section_class"
        for kind, table in KINDS.items()
    ),
)

MENTION_TALLY = View(
    "mention_tally",
    "tally",
    union(
        f"""
        SELECT '{kind}' AS kind, year, {kind}_mentions AS per_paper, count(*) AS papers,
            sum(cited_{kind}_mentions)::BIGINT AS cited_mentions
        FROM paper_indicators GROUP BY year, per_paper"""
        for kind in KINDS
    ),
)

MENTIONS_BY_SECTION = View(
    "mentions_by_section",
    "metric",
    f"""
    SELECT kind, section_class, mentions, mentions / nullif(sum(mentions) OVER (PARTITION BY kind), 0) AS share
    FROM (
        SELECT kind, section_class, coalesce(sum(mentions), 0)::BIGINT AS mentions
        FROM (SELECT DISTINCT kind FROM mention_tally WHERE per_paper IS NOT NULL)
        CROSS JOIN (SELECT unnest({list(SECTION_CLASSES)}) AS section_class)
        LEFT JOIN section_tally USING (kind, section_class)
        GROUP BY kind, section_class
    )
    ORDER BY kind, list_position({list(SECTION_CLASSES)}, section_class)""",
    "A part of the paper, for a kind that was analysed.",
    {
        **KIND,
        "section_class": "The part.",
        "mentions": "Mentions in it.",
        "share": "As a share of all the mentions of this kind.",
    },
)

MENTIONS_BY_YEAR = View(
    "mentions_by_year",
    "metric",
    """
    SELECT *, mentions / nullif(analysed, 0) AS per_paper, cited_mentions / nullif(mentions, 0) AS cited_share
    FROM (
        SELECT kind, year,
            sum(if(per_paper IS NULL, 0, papers))::BIGINT AS analysed,
            sum(if(per_paper IS NULL, papers, 0))::BIGINT AS not_analysed,
            sum(sign(per_paper) * papers)::BIGINT AS papers,
            sum(per_paper * papers)::BIGINT AS mentions,
            sum(cited_mentions)::BIGINT AS cited_mentions
        FROM mention_tally GROUP BY kind, year
    )
    ORDER BY kind, year""",
    "A year's mentions and formal citations. The counts are null when no paper was analysed.",
    {
        **KIND,
        **YEAR,
        "analysed": "Papers that the extractor read.",
        "not_analysed": "Papers that it did not.",
        "papers": "Papers with a mention.",
        "mentions": "Mentions.",
        "cited_mentions": "Formal citations: the mentions that cite a bibliography entry.",
        "per_paper": "Mentions for each paper analysed.",
        "cited_share": "`cited_mentions / mentions`.",
    },
)

MENTIONS_PER_PAPER = View(
    "mentions_per_paper",
    "metric",
    """
    SELECT kind, mentions, papers,
        CASE WHEN mentions > 0 THEN
            sum(sign(mentions) * papers) OVER (PARTITION BY kind ORDER BY mentions)
            / sum(sign(mentions) * papers) OVER (PARTITION BY kind)
        END AS cumulative_share
    FROM (
        SELECT kind, per_paper AS mentions, sum(papers)::BIGINT AS papers
        FROM mention_tally WHERE per_paper IS NOT NULL GROUP BY kind, per_paper
    )
    ORDER BY kind, mentions""",
    "A number of mentions that some paper has.",
    {
        **KIND,
        "mentions": "The number, from 0.",
        "papers": "Papers with exactly so many.",
        "cumulative_share": "Of the papers with a mention, the share with so many or fewer.",
    },
)

POWER_LAW = View(
    "power_law",
    "metric",
    f"""
    WITH counts AS MATERIALIZED (
        SELECT kind, mentions, papers, cumulative_share,
            sum(papers) OVER above AS tail_papers,
            sum(papers * ln(mentions)) OVER above / tail_papers AS mean_log,
            count(*) OVER above AS tail_values
        FROM mentions_per_paper WHERE mentions > 0
        WINDOW above AS (PARTITION BY kind ORDER BY mentions DESC)
    ), fits AS (
        SELECT kind, mentions AS x_min, tail_papers,
            arg_min(tried / 100, tried / 100 * mean_log + ln(zeta(tried / 100, mentions))) AS exponent
        FROM counts, range(101, 1001) AS exponents(tried)
        WHERE tail_papers >= {_FEWEST_IN_TAIL} AND tail_values >= 3
        GROUP BY kind, mentions, tail_papers
    ), distances AS (
        SELECT kind, exponent, x_min, fits.tail_papers::BIGINT AS tail_papers, scale,
            max(greatest(
                abs(counts.tail_papers - scale * zeta(exponent, mentions)),
                abs(counts.tail_papers - papers - scale * zeta(exponent, mentions + 1))
            ) / fits.tail_papers) AS ks_distance
        FROM (SELECT *, tail_papers / zeta(exponent, x_min) AS scale FROM fits) AS fits
        JOIN counts USING (kind) WHERE mentions >= x_min
        GROUP BY kind, exponent, x_min, fits.tail_papers, scale
        QUALIFY row_number() OVER (PARTITION BY kind ORDER BY ks_distance, x_min) = 1
    )
    SELECT kind, papers, p80, exponent, x_min, tail_papers, scale, ks_distance, slope, r_squared
    FROM (
        SELECT kind, sum(papers)::BIGINT AS papers, min(mentions) FILTER (cumulative_share >= 0.8) AS p80,
            if(count(*) >= 3, regr_slope(ln(papers), ln(mentions)), NULL) AS slope,
            if(count(*) >= 3, regr_r2(ln(papers), ln(mentions)), NULL) AS r_squared
        FROM counts GROUP BY kind
    ) LEFT JOIN distances USING (kind)
    ORDER BY kind""",
    "The fit of `papers = scale * mentions ^ -exponent` to `mentions_per_paper`, by the method of Clauset, Shalizi "
    f"and Newman. It is null with fewer than {_FEWEST_IN_TAIL} papers or three different counts.",
    {
        **KIND,
        "papers": "Papers with a mention.",
        "p80": "80% of them have so many mentions or fewer.",
        "exponent": "By discrete maximum likelihood, in steps of 0.01 up to 10.",
        "x_min": "The count from which the law is fitted: the one that gives the least `ks_distance`.",
        "tail_papers": "Papers with at least `x_min` mentions.",
        "scale": "The law's constant.",
        "ks_distance": "Kolmogorov-Smirnov distance between the law and those papers. 0 is a perfect fit.",
        "slope": "Of a least-squares line through all the counts on logarithmic axes, as a spreadsheet draws it.",
        "r_squared": "Of that line.",
    },
)

VIEWS = (SECTION_TALLY, MENTION_TALLY, MENTIONS_BY_SECTION, MENTIONS_BY_YEAR, MENTIONS_PER_PAPER, POWER_LAW)
