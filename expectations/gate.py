"""Running a table's suite on batches of whole papers."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from paperlode.errors import PaperlodeError
from paperlode.expectations.evidence import Papers, with_evidence
from paperlode.expectations.results import Result, add_up
from paperlode.expectations.suites import Expectation, full_suite
from paperlode.schemas.table import Table


class ValidationError(PaperlodeError):
    """A table failed its suite."""


class Gate:
    """Collects a table's rows with `add`; `check` validates those collected since the last check."""

    def __init__(self, table: Table, user_suites: Sequence[Path] = ()) -> None:
        self.table = table
        self.results: list[Result] = []
        self._suite = full_suite(table, user_suites)
        self._keeps_every_column = bool(user_suites)
        self._pending: list[pa.Table] = []

    def add(self, rows: pa.Table, papers: Papers) -> None:
        if not rows.schema.equals(self.table.arrow):  # Great Expectations cannot check the types of Arrow columns
            raise ValidationError(f"The columns of {self.table.name} are not those of its schema.")
        if len(rows):  # a shard may rightly have no rows, on which many expectations fail
            rows = with_evidence(self.table, rows, papers)
            checked = dict.fromkeys(expectation["kwargs"].get("column") for expectation in self._suite)
            self._pending.append(rows if self._keeps_every_column else rows.select(list(checked)))

    def check(self) -> None:
        if not self._pending:
            return
        rows, self._pending = pa.concat_tables(self._pending), []
        self.results = add_up([*self.results, *_validate(self.table.name, self._suite, rows)])
        if failed := [result for result in self.results if not result.success]:
            raise ValidationError(f"{self.table.name} failed validation: {'; '.join(map(str, failed[:3]))}.")


def ephemeral_context(**settings: Any) -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(),
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
        **settings,
    )
    return gx.get_context(mode="ephemeral", project_config=config)


def _validate(name: str, suite: list[Expectation], rows: pa.Table) -> list[Result]:
    import great_expectations as gx
    import pandas as pd

    # A context of its own: a batch definition that two threads share silently validates the other's rows.
    source = ephemeral_context().data_sources.add_pandas(name)
    definition = source.add_dataframe_asset(name).add_batch_definition_whole_dataframe(name)
    batch = definition.get_batch({"dataframe": rows.to_pandas(types_mapper=pd.ArrowDtype)})
    numbered = [copy.deepcopy(expectation) | {"meta": {"number": number}} for number, expectation in enumerate(suite)]
    outcome = batch.validate(gx.ExpectationSuite(name=name, expectations=numbered), result_format="SUMMARY")
    return [_result(suite[each.expectation_config.meta["number"]], each, rows) for each in outcome.results]


def _result(expectation: Expectation, outcome: Any, rows: pa.Table) -> Result:
    found = outcome.result
    if outcome.success:
        examples = []
    elif places := found.get("partial_unexpected_index_list"):
        examples = [f"row {rows['row_key'][place]}" for place in places[:3]]
    elif "observed_value" in found:
        examples = [f"found {found['observed_value']}"[:200]]
    else:  # such as a missing column, which does not raise
        errors = [outcome.exception_info, *outcome.exception_info.values()]
        examples = [
            str(each["exception_message"])[:200]
            for each in errors
            if hasattr(each, "keys") and each.get("exception_message")
        ][:1]
    return Result(expectation, bool(outcome.success), len(rows), found.get("unexpected_count") or 0, examples)
