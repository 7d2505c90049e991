"""The report: one HTML page that works offline."""

from paperlode.report.page import write_page, write_report

__all__ = ["write_page", "write_report"]
