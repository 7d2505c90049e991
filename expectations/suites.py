"""Each table's suite: what its schema declares, its own rules, and what the user adds."""

import copy
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from paperlode.errors import UsageError
from paperlode.expectations.evidence import evidence_for
from paperlode.schemas.table import Table

Expectation = dict[str, Any]  # as Great Expectations writes it in JSON


def _expect(kind: str, description: str, **arguments: Any) -> Expectation:
    return {"type": f"expect_column_values_to_{kind}", "description": description, "kwargs": arguments}


def built_in_suite(table: Table) -> Iterator[Expectation]:
    yield _expect("be_unique", f"No two rows have the same {', '.join(table.key)}.", column="row_key")
    for column in table.columns:
        name = column.name
        if column.required:
            yield _expect("not_be_null", f"{name} is never null.", column=name)
        if column.values:
            yield _expect(
                "be_in_set", f"{name} is one of its listed values.", column=name, value_set=list(column.values)
            )
        if column.bounds:
            low, high = column.bounds
            yield _expect("be_between", f"{name} is from {low} to {high}.", column=name, min_value=low, max_value=high)
    for evidence in evidence_for(table):
        yield _expect("be_in_set", evidence.claim, column=evidence.name, value_set=[True])


def read_suite(path: Path) -> list[Expectation]:
    """The expectations in a file written from `suite.to_json_dict()`."""
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    try:
        expectations = json.loads(path.read_text("utf-8-sig"))["expectations"]
        listed = [{key: value for key, value in each.items() if key != "id"} for each in expectations]
        for expectation in listed:  # one by one, since a suite drops those that it does not know without an error
            ExpectationConfiguration(**copy.deepcopy(expectation)).to_domain_obj()
    except Exception as error:  # Great Expectations raises many kinds
        cause = " ".join(str(error).split())[:200]
        raise UsageError(
            f"{path} is not a Great Expectations suite ({type(error).__name__}: {cause}): "
            "save `suite.to_json_dict()` as JSON."
        ) from error
    return listed


def full_suite(table: Table, user_files: Sequence[Path]) -> list[Expectation]:
    return [*built_in_suite(table), *(expectation for path in user_files for expectation in read_suite(path))]
