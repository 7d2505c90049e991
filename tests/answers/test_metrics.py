"""The answers here were counted from the rows in small_lakes.py, or come from SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats
from small_lakes import FIRST, SECOND, mention, only, paper, store_release

from paperlode.answers import scans
from paperlode.answers.database import open_database
from paperlode.answers.views import METRICS, VIEWS
from paperlode.errors import UsageError


@pytest.fixture(scope="module", params=["as views", "a shard at a time"])
def database(request, six_papers):
    with open_database(six_papers) as database, pytest.MonkeyPatch.context() as patch:
        if request.param == "a shard at a time":
            patch.setattr(scans, "BATCH_PAPERS", 1)
            assert len(list(database.scans.batches())) == 2
            database.compute_metrics()
        yield database


@pytest.fixture
def ask(database):
    return lambda query: database.connection.sql(query).fetchall()


def test_views_have_the_columns_that_are_documented(database):
    for view in VIEWS.values():
        if view.row:
            assert database.connection.sql(f"FROM {view.name}").columns == list(view.columns)


def test_mentions_by_section(ask):
    assert ask("SELECT section_class, mentions, share * 12 FROM mentions_by_section WHERE kind = 'software'") == [
        ("abstract", 1, 1),
        ("introduction", 1, 1),
        ("related_work", 1, 1),
        ("method", 8, 8),
        ("result", 1, 1),
        ("conclusion", 0, 0),
        ("other", 0, 0),
    ]
    assert ask("SELECT mentions FROM mentions_by_section WHERE kind = 'dataset' AND share = 1") == [(6,)]


def test_mentions_and_citations_by_year(ask):
    assert ask("FROM mentions_by_year") == [
        ("dataset", 2020, 2, 0, 2, 2, 1, 1, 1 / 2),
        ("dataset", 2021, 3, 0, 2, 4, 0, 4 / 3, 0),
        ("dataset", None, 1, 0, 0, 0, 0, 0, None),
        ("software", 2020, 2, 0, 2, 4, 3, 2, 3 / 4),
        ("software", 2021, 3, 0, 2, 7, 2, 7 / 3, 2 / 7),
        ("software", None, 1, 0, 1, 1, 0, 1, 0),
    ]


def test_mentions_per_paper(ask):
    assert ask("FROM mentions_per_paper") == [
        *(("dataset", *row) for row in [(0, 2, None), (1, 3, 3 / 4), (3, 1, 1)]),
        *(("software", *row) for row in [(0, 1, None), (1, 2, 2 / 5), (3, 2, 4 / 5), (4, 1, 1)]),
    ]
    assert ask("SELECT kind, papers, p80, exponent FROM power_law") == [
        ("dataset", 4, 3, None),
        ("software", 5, 3, None),
    ]


def test_the_power_law_is_the_most_likely_one_for_the_best_fitting_tail(tmp_path):
    random = np.random.default_rng(1)
    counts = np.concatenate([random.zipf(2.5, 3000), np.full(900, 2)])  # a bump that the law must start after
    papers = [paper(str(number)) for number in range(len(counts))]
    mentions = [mention(str(number), "R") for number, count in enumerate(counts) for _ in range(count)]
    with open_database(store_release(tmp_path, {"papers": papers, "software_mentions": mentions})) as database:
        [law] = database.rows("FROM power_law")

    def fit(x_min):
        tail = counts[counts >= x_min]
        cost = lambda a: a * np.log(tail).mean() + np.log(special.zeta(a, x_min))  # noqa: E731
        exponent = round(optimize.minimize_scalar(cost, bounds=(1.01, 10)).x, 2)
        xs = np.arange(x_min, tail.max() + 2)
        survival = special.zeta(exponent, xs) / special.zeta(exponent, x_min)
        return np.abs((tail >= xs[:, None]).mean(axis=1) - survival).max(), x_min, exponent, len(tail)

    best = min(fit(x) for x in np.unique(counts) if (counts >= x).sum() >= 50)
    assert (law["ks_distance"], law["x_min"], law["exponent"], law["tail_papers"]) == approx(best, rel=1e-3)
    assert law["x_min"] >= 3
    assert law["exponent"] == approx(2.5, abs=0.25)
    line = stats.linregress(*np.log(np.unique(counts, return_counts=True)))
    assert (law["slope"], law["r_squared"]) == approx((line.slope, line.rvalue**2))


def test_entities(ask):
    assert ask("FROM entities ORDER BY kind, entity_id") == [
        ("dataset", "geo", "GEO", True, 2020, 4, 3, 1, 4, 1, 1 / 4),
        ("dataset", "ourcorpus", "OurCorpus", False, 2021, 1, 1, 0, 2, 0, 0),
        ("software", "newtool", "NewTool", False, 2021, 2, 2, 0, 3, 0, 0),
        ("software", "r", "R", True, 2020, 3, 3, 2, 5, 3, 3 / 5),
        ("software", "spss", "SPSS", True, 2020, 3, 2, 2, 4, 2, 2 / 4),
    ]
    by_year = "SELECT year, papers, mentions, cited_mentions FROM entities_by_year WHERE entity_id = 'r' ORDER BY year"
    assert ask(by_year) == [(2020, 1, 1, 1), (2021, 1, 3, 2), (None, 1, 1, 0)]


def test_the_top_of_each_year_is_ranked_by_mentions_then_papers(ask):
    assert ask("SELECT year, rank, entity_name, mentions, papers FROM top_ten WHERE kind = 'software'") == [
        (2020, 1, "SPSS", 3, 2),
        (2020, 2, "R", 1, 1),
        (2021, 1, "NewTool", 3, 2),
        (2021, 2, "R", 3, 1),
        (2021, 3, "SPSS", 1, 1),
        (None, 1, "R", 1, 1),
    ]


def test_the_top_stops_at_ten_and_leaders_bound_the_joint_views(tmp_path):
    names = [mention(id, f"P{number:02}") for id in "12" for number in range(12) for _ in range(number + 1)]
    shard = {"papers": [paper("1", 2020), paper("2", 2020)], "software_mentions": names, "dataset_mentions": names}
    with open_database(store_release(tmp_path, shard)) as database:
        database.compute_metrics(leading=3)
        top = database.rows("FROM top_ten WHERE kind = 'dataset'")
        assert [row["entity_name"] for row in top] == [f"P{number:02}" for number in range(11, 1, -1)]
        assert len(database.rows("FROM used_together")) == 3 * 3
        database.compute_metrics()
        assert len(database.rows("FROM used_together")) == 12 * 12


def test_newcomers(ask):
    assert ask("FROM newcomers ORDER BY kind") == [
        ("dataset", 2021, "ourcorpus", "OurCorpus", 1, 2, 2021),
        ("software", 2021, "newtool", "NewTool", 2, 3, 2021),
    ]


def test_the_work_most_often_cited(ask):
    assert ask("SELECT entity_id, title, year, doi, papers, citing_papers FROM top_references ORDER BY 1") == [
        ("r", "R: A language", 2019, "10.1000/r", 2, 2),
        ("spss", "STAT SOFTW 3", None, None, 2, 2),
    ]


def test_used_together_leaves_out_passing_mentions_and_single_papers(ask):
    assert ask("FROM used_together") == [("geo", "GEO", "spss", "SPSS", 2, 3, 2, 2 / 3)]


def test_indicators(ask):
    assert ask("SELECT indicator, numerator, denominator, not_analysed FROM indicators WHERE dimension = 'all'") == [
        ("has_statement", 4, 6, 0),
        ("on_request", 2, 6, 0),
        ("reuses_data", 1, 6, 0),
        ("shares_code", 2, 6, 0),
        ("shares_data", 2, 6, 0),
    ]


@pytest.mark.parametrize(
    ("dimension", "expected"),
    [
        ("year", [("2020", 2, 2), ("2021", 1, 3), (None, 1, 1)]),
        ("field", [("Biology", 3, 3), ("Computing", 0, 1), ("Medicine", 1, 1), (None, 1, 2)]),
        ("venue", [("ACL", 0, 2), ("PLOS ONE", 3, 3), (None, 1, 1)]),
    ],
)
def test_groups_keep_the_papers_that_have_no_label(ask, dimension, expected):
    where = f"indicator = 'has_statement' AND dimension = '{dimension}'"
    assert ask(f"SELECT label, numerator, denominator FROM indicators WHERE {where}") == expected


@pytest.mark.parametrize("view", ["indicators", "funnel", "repository_shares"])
def test_intervals_are_wilsons(ask, view):
    rows = ask(f"SELECT DISTINCT numerator, denominator, share, low, high FROM {view} WHERE denominator > 0")
    assert rows
    for k, n, *found in rows:
        assert found == approx([k / n, *stats.binomtest(k, n).proportion_ci(method="wilson")], abs=1e-7)


def test_funnel(ask):
    assert ask("SELECT kind, step, numerator, denominator FROM funnel WHERE dimension = 'all'") == [
        *(("dataset", *row) for row in [("create", 1, 3), ("share", 0, 1), ("share_of_all", 0, 6), ("use", 3, 6)]),
        *(("software", *row) for row in [("create", 2, 5), ("share", 1, 2), ("share_of_all", 1, 6), ("use", 5, 6)]),
    ]
    assert ask("SELECT DISTINCT denominator, share, low FROM funnel WHERE label = '2020' AND step = 'share'") == [
        (0, None, None)
    ]


def test_repositories_count_papers_and_not_accessions_or_code(ask):
    select = "SELECT role, repository, numerator, denominator FROM repository_shares"
    everywhere = [("created", "geo", 2, 2), ("created", "dryad", 1, 2), ("reused", "pdb", 1, 1)]
    assert ask(f"{select} WHERE dimension = 'all'") == ask(f"{select} WHERE dimension = 'venue'") == everywhere
    assert ask(f"{select} WHERE label = '2020'") == [("created", "geo", 1, 1)]


def test_not_analysed_is_not_none_found(tmp_path):
    shard = only(FIRST) | {"software_mentions": []}
    with open_database(store_release(tmp_path, shard)) as database:
        ask = lambda query: database.connection.sql(query).fetchall()  # noqa: E731
        assert ask("SELECT kind, analysed, not_analysed, mentions FROM mentions_by_year WHERE year = 2020") == [
            ("dataset", 0, 2, None),
            ("software", 2, 0, 0),
        ]
        assert ask("SELECT DISTINCT denominator, not_analysed, share FROM indicators WHERE label = 'all'") == [
            (0, 3, None)
        ]
        assert ask("SELECT DISTINCT kind, mentions FROM mentions_by_section") == [("software", 0)]
    with pytest.raises(UsageError, match="has no table dataset_mentions"), open_database(database.lake) as database:
        database.rows("SELECT count(*) FROM dataset_mentions")


def test_shards_that_an_extractor_missed_are_in_no_denominator(tmp_path):
    with open_database(store_release(tmp_path, FIRST, only(SECOND))) as database:
        counts = "SELECT numerator, denominator, not_analysed"
        assert database.connection.sql(f"""
            {counts} FROM indicators WHERE label = 'all' AND indicator = 'on_request'
            UNION ALL {counts} FROM funnel WHERE label = '2021' AND kind = 'software' AND step = 'use'
        """).fetchall() == [(1, 3, 3), (1, 1, 2)]


def test_a_release_without_shards_has_empty_metrics(tmp_path):
    with open_database(store_release(tmp_path)) as database:
        database.compute_metrics()
        assert [database.rows(f"FROM {view.name}") for view in METRICS] == [[]] * len(METRICS)
