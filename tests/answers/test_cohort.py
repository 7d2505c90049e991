import pytest

from paperlode.answers.questions import query
from paperlode.errors import UsageError

LIST = """\
Papers of 2024;;

DOI;Corpus ID;Funder
https://doi.org/10.1000/A;;"NIH; O'Neill Trust"
10.1000/a;;nih
PMC22;;NIH
;4;
10.1000/unknown;;NIH
;;Nobody
"""


@pytest.fixture
def listed(tmp_path):
    (path := tmp_path / "ours.csv").write_text(LIST, "utf-8-sig")
    return path


def test_a_cohort_is_grouped_by_the_users_column_and_counts_each_paper_once(six_papers, listed):
    sql = """
        SELECT dimension, label, numerator, denominator FROM indicators
        WHERE indicator = 'shares_code' AND dimension IN ('all', 'cohort:funder')"""
    assert query(six_papers.store.location, sql, cohort=listed, by="FUNDER").rows() == [
        ("all", "all", 2, 3),
        ("cohort:funder", "NIH", 1, 2),
        ("cohort:funder", "O'Neill Trust", 1, 1),
        ("cohort:funder", None, 1, 1),
    ]


def test_ids_that_were_not_found_are_counted_and_can_be_listed(six_papers, listed, caplog):
    sql = """
        SELECT label, listed, found, not_found FROM cohort_coverage WHERE label IN ('all', 'NIH')
        UNION ALL SELECT listed_id, line, NULL, NULL FROM cohort
            WHERE dimension = 'all' AND paper_id IS NULL AND listed_id IS NOT NULL"""
    assert query(six_papers.store.location, sql, cohort=listed, by=["funder"]).rows() == [
        ("all", 4, 3, 1),
        ("NIH", 3, 2, 1),
        ("10.1000/unknown", 8, None, None),
    ]
    assert "Ids in the list: 4. Found in the release: 3. Not found: 1. Rows without an id: 1." in caplog.text


def test_every_table_holds_only_the_cohort(six_papers, listed):
    sql = "SELECT DISTINCT paper_id FROM software_mentions ORDER BY 1"
    assert query(six_papers.store.location, sql, cohort=listed).rows() == [("1",), ("2",), ("4",)]


def test_grouping_needs_a_list(six_papers):
    with pytest.raises(UsageError, match="--cohort"):
        query(six_papers.store.location, "SELECT 1", by="funder")
