"""Each dataset and program: how often it is named and cited, its rank in each year, and its arrival."""

from paperlode.answers.views.definition import ENTITY, KIND, YEAR, View

ENTITY_TALLY = View(
    "entity_tally",
    "tally",
    """
    SELECT kind, entity_id, entity_name, year, bool_or(in_catalog) AS in_catalog, count(*) AS papers,
        sum(uses::INTEGER)::BIGINT AS using_papers, count(nullif(cited_mentions, 0)) AS citing_papers,
        sum(mentions)::BIGINT AS mentions, sum(cited_mentions)::BIGINT AS cited_mentions
    FROM paper_entities GROUP BY kind, entity_id, entity_name, year""",
)

_COUNTS = ("papers", "using_papers", "citing_papers", "mentions", "cited_mentions")
_SUMS = ", ".join(f"sum({name})::BIGINT AS {name}" for name in _COUNTS)

ENTITIES = View(
    "entities",
    "metric",
    f"""
    SELECT *, cited_mentions / mentions AS cited_share
    FROM (
        SELECT kind, entity_id,
            min({{'fewer': -papers, 'name': entity_name}}).name AS entity_name, bool_or(in_catalog) AS in_catalog,
            min(first_year) AS first_year, {_SUMS}
        FROM (
            SELECT kind, entity_id, entity_name, bool_or(in_catalog) AS in_catalog, min(year) AS first_year, {_SUMS}
            FROM entity_tally GROUP BY kind, entity_id, entity_name
        )
        GROUP BY kind, entity_id
    )""",
    "A dataset or program, with how often it is named and cited.",
    {
        **KIND,
        **ENTITY,
        "in_catalog": "Whether a catalogue lists it.",
        "first_year": "The year of the first paper to name it.",
        "papers": "Papers that name it.",
        "using_papers": "Of those, the papers that use, create or share it.",
        "citing_papers": "Of those that name it, the papers that cite a bibliography entry for it.",
        "mentions": "Its mentions.",
        "cited_mentions": "Of those, the mentions that cite a bibliography entry.",
        "cited_share": "`cited_mentions / mentions`.",
    },
    order="kind, papers DESC, entity_id",
)

ENTITIES_BY_YEAR = View(
    "entities_by_year",
    "metric",
    """
    SELECT kind, entity_id, year, sum(papers)::BIGINT AS papers, sum(mentions)::BIGINT AS mentions,
        sum(cited_mentions)::BIGINT AS cited_mentions
    FROM entity_tally GROUP BY kind, entity_id, year""",
    "A dataset or program in a year in which it is named.",
    {
        **KIND,
        "entity_id": ENTITY["entity_id"],
        **YEAR,
        "papers": "Papers that name it.",
        "mentions": "Its mentions.",
        "cited_mentions": "Of those, the mentions that cite a bibliography entry.",
    },
    order="kind, entity_id, year",
)

TOP_TEN = View(
    "top_ten",
    "metric",
    """
    SELECT kind, year, rank, entity_id, entity_name, best.mentions, best.papers
    FROM (
        SELECT *, row_number() OVER (PARTITION BY kind, year ORDER BY mentions DESC, papers DESC, entity_id) AS rank
        FROM entities_by_year QUALIFY rank <= 10
    ) AS best JOIN entities USING (kind, entity_id)
    ORDER BY kind, year, rank""",
    "One of a year's ten most mentioned datasets or programs.",
    {
        **KIND,
        **YEAR,
        "rank": "From 1, by mentions, then papers, then id.",
        **ENTITY,
        "mentions": "Its mentions in the year.",
        "papers": "The year's papers that name it.",
    },
)

NEWCOMERS = View(
    "newcomers",
    "metric",
    """
    SELECT kind, first_year, entity_id, entity_name, papers, mentions, top_ten_year
    FROM entities
    JOIN (SELECT kind, min(year) AS oldest FROM mentions_by_year WHERE analysed > 0 GROUP BY kind) USING (kind)
    LEFT JOIN (SELECT kind, entity_id, min(year) AS top_ten_year FROM top_ten GROUP BY ALL) USING (kind, entity_id)
    WHERE first_year > oldest""",
    "A dataset or program that is first named after the corpus's first year. It is new to the corpus, if not new.",
    {
        **KIND,
        "first_year": "The year of the first paper to name it.",
        **ENTITY,
        "papers": "Papers that name it, in all years.",
        "mentions": "Its mentions, in all years.",
        "top_ten_year": "The first year in which it is in the top ten, if any.",
    },
    order="kind, first_year, papers DESC, entity_id",
)

VIEWS = (ENTITY_TALLY, ENTITIES, ENTITIES_BY_YEAR, TOP_TEN, NEWCOMERS)
