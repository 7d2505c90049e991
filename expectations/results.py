"""Validation results in a form that adds up over batches and shards."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

_EXAMPLES = 3


class Result(msgspec.Struct):
    expectation: dict[str, Any]
    success: bool
    rows: int
    unexpected: int
    examples: list[str]

    def __str__(self) -> str:
        expectation = self.expectation
        rule = expectation.get("description") or f"{expectation['type']} {expectation['kwargs']}"
        count = f"{self.unexpected:,} of {self.rows:,} rows break" if self.unexpected else "it breaks"
        return f'{count} "{rule.rstrip(".")}" ({"; ".join(self.examples)})'


def add_up(results: Iterable[Result]) -> list[Result]:
    """One result for each expectation."""
    totals: dict[bytes, Result] = {}
    for result in results:
        total = totals.setdefault(
            msgspec.json.encode(result.expectation, order="sorted"), Result(result.expectation, True, 0, 0, [])
        )
        total.success &= result.success
        total.rows += result.rows
        total.unexpected += result.unexpected
        total.examples = (total.examples + result.examples)[:_EXAMPLES]
    return list(totals.values())


def by_table(results: Mapping[tuple[str, str], list[Result]]) -> dict[str, list[Result]]:
    """From results by shard and table, the totals of each table that has rows."""
    tables = dict.fromkeys(table for (_, table), own in results.items() if own)
    return {
        name: add_up(each for (_, table), own in results.items() if table == name for each in own) for name in tables
    }
