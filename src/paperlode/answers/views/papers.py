"""What each paper uses and shares. `analysed_papers` and `listed_papers` come from the database."""

from paperlode.answers.views.definition import KIND, KINDS, YEAR, View, union

SHARING_FLAGS = {
    "has_statement": "It says something on the availability of its data.",
    "shares_data": "Its own data are in a repository.",
    "shares_code": "Its own code is online.",
    "on_request": "It offers its data on request, and has deposited none.",
    "reuses_data": "It uses data from a repository or a third party.",
}
_FUNNEL_FLAGS = {
    "uses": "It uses, creates or shares a named {}.",
    "creates": "It creates or shares a named {}.",
    "shares": "It shares a named {}.",
}

PAPER_ENTITIES = View(
    "paper_entities",
    "paper",
    union(
        f"""
        SELECT '{kind}' AS kind, paper_id, year, entity_id, entity_name, in_catalog, mentions, cited_mentions,
            step >= 1 AS uses, step >= 2 AS creates, step >= 3 AS shares
        FROM (
            SELECT paper_id, entity_id, min(entity_name) AS entity_name, bool_or(in_catalog) AS in_catalog,
                count(*) AS mentions, count(ref_id) AS cited_mentions,
                max(CASE role WHEN 'used' THEN 1 WHEN 'created' THEN 2 WHEN 'shared' THEN 3 ELSE 0 END) AS step
            FROM {table} GROUP BY paper_id, entity_id
        ) JOIN papers USING (paper_id)"""
        for kind, table in KINDS.items()
    ),
    "A paper and a dataset or program that it names.",
    {
        **KIND,
        "paper_id": "The paper.",
        **YEAR,
        "entity_id": "The dataset or program.",
        "entity_name": "The catalogue's name, or else the paper's.",
        "in_catalog": "Whether a catalogue lists it.",
        "mentions": "How often the paper names it.",
        "cited_mentions": "Of those, the mentions that cite a bibliography entry.",
        "uses": "The paper uses, creates or shares it.",
        "creates": "The paper creates or shares it.",
        "shares": "The paper shares it.",
    },
)

_TOTALS = {
    "{}_mentions": "sum(mentions)::BIGINT",
    "cited_{}_mentions": "sum(cited_mentions)::BIGINT",
    **{f"{flag}_{{}}": f"bool_or({flag})" for flag in _FUNNEL_FLAGS},
}


def _totals(kind: str) -> str:
    columns = ", ".join(f"{total} AS {name.format(kind)}" for name, total in _TOTALS.items())
    return f"(SELECT paper_id, {columns} FROM paper_entities WHERE kind = '{kind}' GROUP BY paper_id)"


def _where_analysed(kind: str) -> str:
    """Null where the extractor did not run, and 0 or false where it found nothing."""
    columns = {name.format(kind): "0" if name.endswith("mentions") else "false" for name in _TOTALS}
    return ", ".join(
        f"CASE WHEN has_{KINDS[kind]} THEN coalesce({name}, {nothing}) END AS {name}"
        for name, nothing in columns.items()
    )


PAPER_INDICATORS = View(
    "paper_indicators",
    "paper",
    f"""
    SELECT paper_id, year, venue, fields,
        has_statement, shares_data, shares_code,
        CASE WHEN has_data_sharing THEN availability IS NOT DISTINCT FROM 'on_request' END AS on_request,
        reuses_data, {", ".join(map(_where_analysed, KINDS))}
    FROM analysed_papers
    LEFT JOIN data_sharing USING (paper_id)
    {" ".join(f"LEFT JOIN {_totals(kind)} USING (paper_id)" for kind in KINDS)}""",
    "A paper, with all that the indicators count. Null is not analysed; false and 0 are none found.",
    {
        "paper_id": "The paper.",
        **YEAR,
        "venue": "Journal or conference.",
        "fields": "Fields of study.",
        **SHARING_FLAGS,
        **{
            name: meaning
            for kind, noun in zip(KINDS, ("dataset", "program"), strict=True)
            for name, meaning in {
                f"{kind}_mentions": f"Its mentions of {noun}s.",
                f"cited_{kind}_mentions": "Of those, the mentions that cite a bibliography entry.",
                **{f"{flag}_{kind}": meaning.format(noun) for flag, meaning in _FUNNEL_FLAGS.items()},
            }.items()
        },
    },
)

COHORT = View(
    "cohort",
    "metric",
    "FROM listed_papers",
    "A line of your list, in one of its groups. Empty without `--cohort`.",
    {
        "line": "The line's number in your file.",
        "listed_id": "Its id, in one spelling. Null where the line has none.",
        "paper_id": "The paper that it names. Null when it was not found.",
        "dimension": "`all`, which has every line, or `cohort:` and a column of your list.",
        "label": "The cell. Null where it is blank.",
    },
)

VIEWS = (PAPER_ENTITIES, PAPER_INDICATORS, COHORT)
