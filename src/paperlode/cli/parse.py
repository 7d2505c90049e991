"""`paperlode parse`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from paperlode.errors import UsageError

commands = typer.Typer()


class Format(StrEnum):
    JSONL = "jsonl"
    CSL = "csl"
    BIBTEX = "bibtex"
    RIS = "ris"


@commands.command()
def parse(
    file: Annotated[Path | None, typer.Argument(help="One reference a line. Without it, standard input.")] = None,
    output_format: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.JSONL,
    model: Annotated[str | None, typer.Option(metavar="[references=]DIR", help="Use your own model.")] = None,
) -> None:
    """Split reference strings into authors, title, venue, year, pages and identifiers."""
    from paperlode.references.formats import WRITERS
    from paperlode.references.lists import split_list
    from paperlode.references.parser import stream_references

    folder = None if model is None else Path(model.removeprefix("references="))
    rows = stream_references(split_list(_read(file)), folder)
    sys.stdout.buffer.writelines(piece.encode() for piece in WRITERS[output_format](rows))


def _read(file: Path | None) -> str:
    is_piped = file is None or str(file) == "-"
    name = "Standard input" if is_piped else file
    if is_piped and sys.stdin.isatty():
        print("Paste references, one a line, and then press Ctrl-D.", file=sys.stderr)
    try:
        text = (file.read_bytes() if file and not is_piped else sys.stdin.buffer.read()).decode("utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{name}, line {line}, is not UTF-8 text. Save it as plain text in UTF-8.") from error
    if "\0" in text:
        raise UsageError(f"{name} is not UTF-8 text: it holds zero bytes. Save it as plain text in UTF-8.")
    return text
