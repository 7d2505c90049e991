"""`paperlode evaluate` and `paperlode rebuild`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from paperlode.errors import UsageError

commands = typer.Typer()
Task = Annotated[str, typer.Argument(help="references, datasets, software, entities, sharing or sections.")]


@commands.command()
def evaluate(
    task: Task,
    files: Annotated[list[Path], typer.Argument(help="Labelled files, each scored by itself.")],
    model: Annotated[str | None, typer.Option(metavar="[TASK=]DIR", help="Score this, not the shipped model.")] = None,
    predictions: Annotated[Path | None, typer.Option(help="Score another system's output for the file.")] = None,
    catalog: Annotated[list[str] | None, typer.Option(metavar="[KIND=]FILE", help="A catalogue to link to.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, not tables.")] = False,
) -> None:
    """Score a model on labelled files: precision, recall and F1, with intervals."""
    from rich.console import Console

    from paperlode.resources import catalog_option
    from paperlode.training import registry
    from paperlode.training.score_tables import score_rows, score_table

    if predictions and (model or len(files) > 1):
        raise UsageError("--predictions goes with one labelled file, and without --model.")
    folder = None if model is None else Path(model.removeprefix(f"{task}="))
    catalogs = tuple((kind, Path(path)) for kind, path in map(catalog_option, catalog or ()))
    for file in files:
        for measure, scores in registry.evaluate(task, file, folder, predictions, catalogs).items():
            if as_json:
                for row in score_rows(scores):
                    print(json.dumps({"file": str(file), "measure": measure, **row}))
            else:
                Console().print(score_table(f"{file.name}: {measure}", scores))


@commands.command()
def rebuild(
    task: Task,
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The folder of training corpora.")],
    out: Annotated[Path | None, typer.Option(help="Write the model here, not over the shipped one.")] = None,
    work: Annotated[Path, typer.Option(help="Checkpoints, which a rerun resumes from.")] = Path("build/training"),
) -> None:
    """Train a shipped model again, by the recipe that made it."""
    from paperlode.training import registry

    print(registry.rebuild(task, data, out, work))
