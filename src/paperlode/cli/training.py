"""`paperlode train`, `evaluate`, `convert` and `rebuild`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from paperlode.cli.launching import show_log
from paperlode.cli.options import options_of
from paperlode.training.settings import EvaluateSettings, TrainSettings

commands = typer.Typer()


@commands.command()
@options_of(TrainSettings)
def train(settings: TrainSettings) -> None:
    """Fine-tune a shipped model on your own labels, or train one of the papers' models."""
    from rich.console import Console

    from paperlode.training import own_labels
    from paperlode.training.score_tables import comparison_table

    show_log()
    outcome = own_labels.train(settings)
    for measure in list(outcome.before)[:1]:
        Console().print(comparison_table(f"Held back: {measure}", outcome.before[measure], outcome.after[measure]))
    print(*outcome.lines(), sep="\n", file=sys.stderr)


@commands.command()
@options_of(EvaluateSettings)
def evaluate(settings: EvaluateSettings) -> None:
    """Score a model, or another system's output, on labelled files: precision, recall and F1, with intervals."""
    from rich.console import Console

    from paperlode.training.assessment import agreement, assess
    from paperlode.training.score_tables import agreement_table, score_rows, score_table

    show_log()
    if settings.agreement and settings.as_json:
        print(*map(json.dumps, agreement(settings)), sep="\n")
    elif settings.agreement:
        Console().print(agreement_table(agreement(settings)))
    else:
        for file, measure, scores in assess(settings):
            if settings.as_json:
                for row in score_rows(scores):
                    print(json.dumps({"file": str(file), "measure": measure, **row}))
            else:
                Console().print(score_table(f"{file.name}: {measure}", scores))


@commands.command()
def convert(
    source: Annotated[Path, typer.Argument(help="Labels in any of the formats.")],
    out: Annotated[str, typer.Argument(help="A new file, or for brat a new folder.")],
    label_format: Annotated[
        str | None,
        typer.Option("--format", help="jsonl, conll, bmes, brat, docbin or label-studio. By default, by OUT's suffix."),
    ] = None,
    label: Annotated[list[str] | None, typer.Option(help="Keep only the spans with this label.")] = None,
) -> None:
    """Convert labels between span JSON Lines, CoNLL, brat, spaCy's DocBin and Label Studio."""
    from paperlode.training.conversion import convert

    print(f"Wrote {convert(source, out, label_format, label):,} texts to {out}.", file=sys.stderr)


@commands.command()
def rebuild(
    task: Annotated[str, typer.Argument(help="references, datasets, software, entities, sharing or sections.")],
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The folder of training corpora.")],
    out: Annotated[Path | None, typer.Option(help="Write the model here, not over the shipped one.")] = None,
    work: Annotated[Path, typer.Option(help="Checkpoints, which a rerun resumes from.")] = Path("build/training"),
) -> None:
    """Train a shipped model again, by the recipe that made it."""
    from paperlode.training import registry

    print(registry.rebuild(task, data, out, work))
