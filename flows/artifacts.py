"""What the Prefect UI shows of a run."""

import re
from collections.abc import Iterable

from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.context import FlowRunContext

from paperlode.pipeline.outcome import Outcome


def _as_code(lines: Iterable[str]) -> str:
    """Markdown in which file names and error messages stay text."""
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def show_lines(key: str, title: str, lines: Iterable[str]) -> None:
    if FlowRunContext.get():
        create_markdown_artifact(_as_code(lines), key=key, description=title)


def show_outcome(outcome: Outcome) -> None:
    name = outcome.record.name
    show_lines("paperlode-summary", f"Rows and speed of release {name}", [*outcome.lines(), *outcome.record.problems])
    if outcome.failures:
        lines = [
            line
            for each in outcome.failures
            for line in (f"Shard: {each.shard}", f"Cause: {each.cause}", f"Retry: {each.retry}", "")
        ]
        show_lines("paperlode-failures", f"Failed shards of release {name}", lines)
    rows = [
        {
            "table": table,
            "rows": results[0].rows,
            "expectations": len(results),
            "failed": sum(not each.success for each in results),
        }
        for table, results in outcome.validation.items()
    ]
    if rows and FlowRunContext.get():
        create_table_artifact(rows, key="paperlode-validation", description=f"Validation of release {name}")
