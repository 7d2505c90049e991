"""Scores as rows, for a terminal or for JSON."""

from typing import Any

from rich.table import Table
from rich.text import Text

from paperlode.training.scoring import Counts, Scores


def score_rows(scores: Scores) -> list[dict[str, Any]]:
    """A row for each label, then the micro and macro averages."""
    averaged = scores.averaged
    rows = [_row(label, scores[label], scores.interval([label]), label in averaged) for label in scores.labels]
    micro = _row("micro", scores.micro, scores.interval(averaged), False)
    macro = _row("macro", scores.micro, scores.interval(averaged, macro=True), False)
    for measure in ("precision", "recall", "f1"):
        macro[measure] = sum(getattr(scores[label], measure) for label in averaged) / max(len(averaged), 1)
    return [*rows, micro, macro]


def score_table(title: str, scores: Scores) -> Table:
    left_out = set(scores.labels) - set(scores.averaged)
    caption = "* not in the averages" if left_out else None
    table = Table("label", "precision", "recall", "F1", "95% interval", "gold", title=Text(title), caption=caption)
    for row in score_rows(scores):
        label = Text(row["label"] + " *" * (row["label"] in left_out))
        figures = (f"{row[measure]:.3f}" for measure in ("precision", "recall", "f1"))
        table.add_row(label, *figures, "{:.3f}-{:.3f}".format(*row["interval"]), f"{row['gold']:,}")
    return table


def comparison_table(title: str, before: Scores, after: Scores) -> Table:
    table = Table("label", "F1 before", "F1 after", "95% interval after", "gold", title=Text(title))
    earlier = {row["label"]: row["f1"] for row in score_rows(before)}
    for row in score_rows(after):
        if row["gold"]:
            figures = f"{earlier[row['label']]:.3f}", f"{row['f1']:.3f}", "{:.3f}-{:.3f}".format(*row["interval"])
            table.add_row(Text(row["label"]), *figures, f"{row['gold']:,}")
    return table


def agreement_table(rows: list[dict[str, Any]]) -> Table:
    table = Table("label", "Fleiss' kappa", "items")
    for row in rows:
        kappa = "undefined" if row["kappa"] is None else f"{row['kappa']:.3f}"
        table.add_row(Text(row["label"]), kappa, f"{row['items']:,}")
    return table


def _row(label: str, counts: Counts, interval: tuple[float, float], is_averaged: bool) -> dict[str, Any]:
    figures = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return {"label": label, **figures, "interval": interval, "gold": counts.gold, "averaged": is_averaged}
