"""The flow that follows a release: its metrics as Parquet, and its report."""

import logging

from paperlode.answers.exports import metrics_folder, write_metrics
from paperlode.answers.questions import opened
from paperlode.answers.settings import ReportSettings
from paperlode.flows.artifacts import show_lines
from paperlode.flows.definition import settings_flow
from paperlode.report import write_page

logger = logging.getLogger(__name__)


@settings_flow(ReportSettings, "report")
def report(settings: ReportSettings) -> str:
    """Write a release's metrics as Parquet files, and report.html beside them."""
    with opened(settings) as database:
        folder = metrics_folder(database, settings.out)
        write_metrics(database, folder)
        write_page(database, f"{folder}/report.html")
        lines = [f"Metrics: {folder}/", f"Report: {folder}/report.html", *filter(None, [database.cohort_summary()])]
        logger.info("%s", "\n".join(lines))
        show_lines("paperlode-report", f"Report on release {database.lake.release}", lines)
    return folder
