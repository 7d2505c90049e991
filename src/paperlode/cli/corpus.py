"""`paperlode corpus giant` and `paperlode corpus dmdd`."""

import json

import typer

from paperlode.cli.launching import launch
from paperlode.cli.options import options_of
from paperlode.corpus.settings import DmddSettings, GiantSettings

commands = typer.Typer()
corpus = typer.Typer(help="Make labelled corpora without annotators.", no_args_is_help=True)
commands.add_typer(corpus, name="corpus")


@corpus.command()
@options_of(GiantSettings)
def giant(settings: GiantSettings) -> None:
    """Print CSL-JSON, Crossref or BibTeX records in many citation styles, as labelled reference strings."""
    print(json.dumps(launch("corpus", "giant", settings), indent=2))


@corpus.command()
@options_of(DmddSettings)
def dmdd(settings: DmddSettings) -> None:
    """Label the dataset mentions in papers by distant supervision, and cut them into training sequences."""
    print(json.dumps(launch("corpus", "dmdd", settings), indent=2))
