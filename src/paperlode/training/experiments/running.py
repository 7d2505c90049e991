"""Running a study, and writing its tables and its plot."""

import importlib
from dataclasses import fields
from pathlib import Path

from paperlode.answers.output import output_file
from paperlode.errors import UsageError
from paperlode.lake.access import is_local
from paperlode.settings import flag_of
from paperlode.training.experiments.plots import as_png
from paperlode.training.experiments.settings import STUDIES, ExperimentSettings
from paperlode.training.experiments.study import Study
from paperlode.training.experiments.tables import COLUMNS, as_markdown, as_row, write_rows
from paperlode.training.extra import needs_train_extra

_STUDIES_OF_SETTING = {
    **dict.fromkeys(("long_encoder", "colbert", "vectors", "spacy"), ("dmdd",)),
    **dict.fromkeys(("listing", "papers"), ("sharing",)),
    "encoder": ("dmdd", "software"),
}


def run_experiment(settings: ExperimentSettings) -> str:
    """Write STUDY.md, STUDY.csv and STUDY.png, and return the text of the first."""
    _check(settings)
    study = Study(settings)
    with output_file(str(study.out / f"{settings.study}.md")) as page, needs_train_extra():
        module = importlib.import_module(f"{__package__}.{settings.study}")
        figures = list(module.run(study))
        text = as_markdown(module.TITLE, figures)
        page.write(text.encode())
    write_rows(study.out / f"{settings.study}.csv", [as_row(figure) for figure in figures], COLUMNS)
    with output_file(str(study.out / f"{settings.study}.png")) as file:
        file.write(as_png(module.TITLE, figures))
    return text


def _check(settings: ExperimentSettings) -> None:
    if settings.study not in STUDIES:
        raise UsageError(f"There is no study {settings.study!r}. Choose from {', '.join(STUDIES)}.")
    for field in fields(settings):
        if getattr(settings, field.name) and settings.study not in _STUDIES_OF_SETTING.get(field.name, STUDIES):
            raise UsageError(f"The {settings.study} study has no use for {flag_of(field)}. Leave it out.")
    if bool(settings.listing) != bool(settings.papers):
        raise UsageError("Give both --listing and --papers, or neither.")
    if settings.runs is not None and settings.runs < 1:
        raise UsageError("--runs must be at least 1.")
    if not Path(settings.data).is_dir():
        raise UsageError(f"--data {settings.data} is not a folder.")
    if not is_local(settings.out):
        raise UsageError("--out must be a folder on this machine.")
