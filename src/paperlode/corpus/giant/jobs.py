"""A synthetic corpus as jobs for workers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from paperlode.corpus.folder import CorpusFolder
from paperlode.corpus.giant.formats import SUFFIXES, write_strings
from paperlode.corpus.giant.noise import Noise
from paperlode.corpus.giant.records import Record
from paperlode.corpus.giant.sources import read_bibliography
from paperlode.corpus.giant.styles import Style, all_styles
from paperlode.corpus.giant.synthesis import Part, Synthesis
from paperlode.corpus.settings import GIANT_FORMATS, GiantSettings, choose
from paperlode.errors import PaperlodeError, UsageError
from paperlode.lake.manifests import SourceFile
from paperlode.lake.sources import list_files, open_file
from paperlode.pipeline.attachments import Attachment, attach, local_path, share

RECORDS_IN_A_BATCH = 5000


class RenderJob(msgspec.Struct, frozen=True):
    settings: GiantSettings
    styles: tuple[str | Attachment, ...]  # none means all that are installed
    part: Part


class Rendered(msgspec.Struct):
    strings: int
    styles: set[str]
    failures: Counter[str]


def plan(settings: GiantSettings, folder: CorpusFolder) -> dict[str, RenderJob]:
    """Check the call, and put the records where the workers find them."""
    files = {file.location: file for source in settings.sources for file in list_files(source)}
    styles = tuple(attach("style", name) if name.endswith(".csl") else name for name in settings.styles or ())
    synthesis = _synthesis(settings, styles)
    for name in synthesis.styles if styles else ():
        Style(name)
    if not sum(1 for _ in _records(files)):  # a bad record should stop the run before an older corpus is removed
        raise UsageError("The sources hold no records.")
    folder.claim(choose(settings.formats, GIANT_FORMATS), settings.overwrite)
    if settings.scheduler:
        styles = tuple(each if isinstance(each, str) else share(each, folder) for each in styles)
    jobs: dict[str, RenderJob] = {}
    first, records = 0, _records(files)
    while batch := list(islice(records, RECORDS_IN_A_BATCH)):
        folder.stash(str(first), batch)
        jobs |= {_name(part): RenderJob(settings, styles, part) for part in synthesis.parts(first, len(batch))}
        first += len(batch)
    return jobs


def render_part(job: RenderJob) -> Rendered:
    """Print a batch of records in a group of styles, and write the strings in each format."""
    folder = CorpusFolder(job.settings.out)
    records = folder.stashed(str(job.part.first), list[Record])
    examples, failures = _synthesis(job.settings, job.styles).render(records, job.part)
    for name in choose(job.settings.formats, GIANT_FORMATS):
        folder.publish(f"{name}/{_name(job.part)}{SUFFIXES[name]}", partial(write_strings, examples, name))
    return Rendered(len(examples), {example.extra["style"] for example in examples} - {None}, failures)


def summarise(parts: Sequence[Rendered]) -> dict[str, Any]:
    if not any(part.strings for part in parts):
        raise PaperlodeError("No record could be printed: each needs two fields, such as a title and a date.")
    failures = sum((part.failures for part in parts), Counter[str]())
    return {
        "strings": sum(part.strings for part in parts),
        "styles": len({style for part in parts for style in part.styles}),
        "not_printed": failures.total(),
        "not_printed_by_style": {Path(style).name: count for style, count in sorted(failures.items())},
    }


def _records(files: dict[str, SourceFile]) -> Iterator[Record]:
    for location in sorted(files):
        with open_file(files[location]) as stream:
            yield from read_bibliography(stream, location)


def _name(part: Part) -> str:
    return f"part-{part.first // RECORDS_IN_A_BATCH:05}-{part.group:03}"


def _synthesis(settings: GiantSettings, styles: Sequence[str | Attachment]) -> Synthesis:
    chosen = [each if isinstance(each, str) else str(local_path(each)) for each in dict.fromkeys(styles)]
    names = chosen or all_styles()
    noise = Noise(settings.numbering, settings.hyphens, settings.lost_spaces, settings.extra_spaces, settings.ocr)
    return Synthesis(names, settings.styles_per_record or len(names), settings.form, noise, settings.seed)
