"""Great Expectations' Data Docs for a release: a page for each table over all shards, and one for each failure."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paperlode.expectations.gate import ephemeral_context
from paperlode.expectations.results import Result, by_table

_FAILURE_PAGES = 50
_TRACKED_LOGO = re.compile(
    r"https://great-expectations-web-assets[^\"']*"
)  # its address tells the makers of each visit


def build_data_docs(release: str, results: Mapping[tuple[str, str], list[Result]], folder: Path) -> None:
    """`results` are keyed by shard and table."""
    site = {
        "class_name": "SiteBuilder",
        "show_how_to_buttons": False,
        "store_backend": {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(folder)},
        "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
        "site_section_builders": {"expectations": "None", "profiling": "None"},
    }
    context = ephemeral_context(data_docs_sites={"release": site})
    pages = {("all-shards", table): own for table, own in by_table(results).items()}
    failed = [key for key, own in results.items() if not all(result.success for result in own)]
    for (shard, table), own in (pages | {key: results[key] for key in failed[:_FAILURE_PAGES]}).items():
        _add_page(context, release, shard, table, own)
    context.build_data_docs()
    for page in folder.rglob("*.html"):
        page.write_text(_TRACKED_LOGO.sub("data:,", page.read_text("utf-8")), "utf-8")


def _add_page(context: Any, release: str, shard: str, table: str, results: list[Result]) -> None:
    import great_expectations as gx
    from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult, RunIdentifier
    from great_expectations.data_context.types import resource_identifiers as identifiers
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    run = RunIdentifier(run_name=release)
    passed = sum(result.success for result in results)
    page = ExpectationSuiteValidationResult(
        success=passed == len(results),
        suite_name=table,
        results=[
            ExpectationValidationResult(
                success=result.success,
                expectation_config=ExpectationConfiguration(**result.expectation),
                result={
                    "element_count": result.rows,
                    "unexpected_count": result.unexpected,
                    "unexpected_percent": 100 * result.unexpected / result.rows,
                },
            )
            for result in results
        ],
        statistics={
            "evaluated_expectations": len(results),
            "successful_expectations": passed,
            "unsuccessful_expectations": len(results) - passed,
            "success_percent": 100 * passed / len(results),
        },
        meta={
            "great_expectations_version": gx.__version__,
            "run_id": run,
            "active_batch_definition": {"data_asset_name": shard},
        },
    )
    key = identifiers.ValidationResultIdentifier(identifiers.ExpectationSuiteIdentifier(table), run, shard)
    context.validation_results_store.set(key, page)
