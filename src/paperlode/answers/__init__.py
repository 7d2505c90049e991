"""Answers from a lake's tables: metric views, SQL and exports."""
