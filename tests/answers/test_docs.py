import re
from pathlib import Path

from paperlode.answers.database import open_database
from paperlode.answers.dictionary import view_dictionary

DOCS = Path(__file__).parents[2] / "docs"


def test_the_page_of_views_is_current():
    assert (DOCS / "views.md").read_text("utf-8") == view_dictionary(), "run `make docs`"


def test_the_documented_queries_find_rows(six_papers):
    queries = re.findall(r"```sql\n(.*?)```", (DOCS / "answers.md").read_text("utf-8"), re.DOTALL)
    with open_database(six_papers) as database:
        assert [len(database.rows(query)) for query in queries] == [3, 3, 3]
