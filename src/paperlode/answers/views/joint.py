"""What takes more than one extractor: the works cited for datasets and programs, and which are used together."""

from paperlode.answers.views.definition import ENTITY, KIND, KINDS, View, union

_CITED = union(
    f"SELECT DISTINCT '{kind}' AS kind, paper_id, entity_id, ref_id FROM {table} WHERE ref_id IS NOT NULL"
    for kind, table in KINDS.items()
)

# Titles tell works apart, since only some of a work's entries give its DOI. A paper may list one work twice.
REFERENCE_TALLY = View(
    "reference_tally",
    "tally",
    f"""
    SELECT kind, entity_id, work, title, year, doi, count(*) AS papers
    FROM (
        SELECT cited.kind, entity_id,
            hash(coalesce(
                replace(replace(replace(replace(lower(title), ' ', ''), '-', ''), ':', ''), '.', ''),
                lower(journal || ' ' || volume), doi
            )) AS work,
            min(coalesce(title, journal || ' ' || volume)) AS title, min(year) AS year, min(doi) AS doi
        FROM bibliography JOIN ({_CITED}) AS cited USING (paper_id, ref_id)
        GROUP BY cited.kind, entity_id, work, paper_id
    )
    WHERE coalesce(title, doi) IS NOT NULL
    GROUP BY kind, entity_id, work, title, year, doi""",
)

PAIR_TALLY = View(
    "pair_tally",
    "tally",
    """
    SELECT dataset_id, software_id, count(*) AS papers
    FROM (SELECT DISTINCT paper_id, entity_id AS dataset_id FROM dataset_mentions WHERE role <> 'mentioned')
    JOIN (SELECT DISTINCT paper_id, entity_id AS software_id FROM software_mentions WHERE role <> 'mentioned')
    USING (paper_id)
    GROUP BY dataset_id, software_id""",
)

TOP_REFERENCES = View(
    "top_references",
    "metric",
    """
    WITH winners AS (
        SELECT kind, entity_id, min({'fewer': -papers, 'work': work}).work AS work, max(papers) AS papers
        FROM (SELECT kind, entity_id, work, sum(papers)::BIGINT AS papers FROM reference_tally GROUP BY ALL)
        GROUP BY kind, entity_id
    ), forms AS (
        SELECT kind, entity_id, title, year, doi, sum(papers) AS papers
        FROM reference_tally SEMI JOIN winners USING (kind, entity_id, work) GROUP BY ALL
    ), usual AS (
        SELECT kind, entity_id,
            min({'fewer': -papers, 'title': title}) FILTER (title IS NOT NULL).title AS title,
            min({'fewer': -papers, 'year': year}) FILTER (year IS NOT NULL).year AS year,
            min({'fewer': -papers, 'doi': doi}) FILTER (doi IS NOT NULL).doi AS doi
        FROM forms GROUP BY kind, entity_id
    )
    SELECT kind, entity_id, entity_name, title, year, doi, winners.papers, citing_papers
    FROM winners JOIN usual USING (kind, entity_id) JOIN entities USING (kind, entity_id)""",
    "The work most often cited for a dataset or program. "
    "Entries are one work when their titles agree, apart from case, spaces, hyphens, colons and full stops.",
    {
        **KIND,
        **ENTITY,
        "title": "The work's title or, where entries give none, its journal and volume.",
        "year": "The work's year.",
        "doi": "The work's DOI, if any entry gives one.",
        "papers": "Papers that cite this work for it.",
        "citing_papers": "Papers that cite any work for it.",
    },
    order="kind, papers DESC, entity_id",
)

USED_TOGETHER = View(
    "used_together",
    "metric",
    """
    SELECT dataset_id, dataset.entity_name AS dataset_name, software_id, software.entity_name AS software_name,
        pairs.papers, dataset.using_papers AS dataset_papers, software.using_papers AS software_papers,
        pairs.papers / (dataset_papers + software_papers - pairs.papers) AS jaccard
    FROM (
        SELECT dataset_id, software_id, sum(papers)::BIGINT AS papers
        FROM pair_tally GROUP BY dataset_id, software_id HAVING sum(papers) >= 2
    ) AS pairs
    JOIN entities AS dataset ON dataset.kind = 'dataset' AND dataset.entity_id = dataset_id
    JOIN entities AS software ON software.kind = 'software' AND software.entity_id = software_id""",
    "A dataset and a program that at least two papers use together. A passing mention does not count.",
    {
        "dataset_id": "The dataset.",
        "dataset_name": "Its name.",
        "software_id": "The program.",
        "software_name": "Its name.",
        "papers": "Papers that use both.",
        "dataset_papers": "Papers that use the dataset.",
        "software_papers": "Papers that use the program.",
        "jaccard": "Papers that use both, as a share of those that use either.",
    },
    order="papers DESC, dataset_id, software_id",
)

VIEWS = (REFERENCE_TALLY, PAIR_TALLY, TOP_REFERENCES, USED_TOGETHER)
