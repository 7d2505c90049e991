"""`paperlode experiment`."""

import typer

from paperlode.cli.options import options_of
from paperlode.training.experiments.settings import ExperimentSettings

commands = typer.Typer()


@commands.command()
@options_of(ExperimentSettings)
def experiment(settings: ExperimentSettings) -> None:
    """Repeat a paper's study, and write its tables and plot beside the published figures."""
    from paperlode.training.experiments.running import run_experiment

    print(run_experiment(settings), end="")
