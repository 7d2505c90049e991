"""The views' descriptions, as Markdown."""

from collections.abc import Iterator

from paperlode.answers.views import VIEWS
from paperlode.answers.views.definition import View

_INTRODUCTION = """\
# Views

<!-- Generated from src/paperlode/answers/views/ by `make docs`. -->

`paperlode sql`, `paperlode export`, `paperlode.query` and the report all read these views, and `paperlode metrics`
writes all but the first two as Parquet. [Answers](answers.md) shows how to use them. Shares run from 0 to 1.
"""


def _lines(view: View) -> Iterator[str]:
    yield from (f"## {view.name}", "", view.row, "", "| Column | Meaning |", "| --- | --- |")
    yield from (f"| `{name}` | {meaning} |" for name, meaning in view.columns.items())
    yield ""


def view_dictionary() -> str:
    return "\n".join([_INTRODUCTION, *(line for view in VIEWS.values() if view.row for line in _lines(view))])
