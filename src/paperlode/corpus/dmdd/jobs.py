"""A DMDD corpus as two rounds of jobs: label every shard, then split and cut its papers once the zero-shot
datasets have been chosen from all that were found."""

import functools
import logging
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import msgspec

from paperlode.catalogs.catalog import load_catalog
from paperlode.catalogs.entity import Entity
from paperlode.corpus.dmdd.labelling import LabelledPaper, Labeller
from paperlode.corpus.dmdd.paper_labels import PaperLabels
from paperlode.corpus.dmdd.sequences import cut
from paperlode.corpus.dmdd.statistics import Tally
from paperlode.corpus.folder import CorpusFolder
from paperlode.corpus.parquet import PAPERS, SEQUENCES, write_parquet
from paperlode.corpus.settings import DMDD_FORMATS, DmddSettings, choose
from paperlode.lake.manifests import Shard
from paperlode.lake.shards import find_shards, read_shard
from paperlode.pipeline.attachments import Attachment, attach, local_path, share
from paperlode.resources import Resources
from paperlode.training.label_formats import SUFFIXES, write_labels
from paperlode.training.label_formats.tags import tagged_tokens, token_offsets
from paperlode.training.span_files import Example, as_row

logger = logging.getLogger(__name__)

PAPERS_IN_A_PART = 500
_RARE_SHARE = 0.01  # every paper that names a zero-shot dataset leaves the train split, so those must be rare
_PAPERS_PER_ZERO_SHOT = 10  # and few, in a small corpus


class ShardJob(msgspec.Struct, frozen=True):
    settings: DmddSettings
    shard: Shard
    attachments: tuple[Attachment, ...]
    parts: int = 0  # known after labelling, as is the next
    zero_shot: frozenset[str] = frozenset()


class LabelledShard(msgspec.Struct):
    parts: int
    tally: Tally


def plan(settings: DmddSettings, folder: CorpusFolder) -> dict[str, ShardJob]:
    """Check the call, and make a job of each shard."""
    shards = find_shards(settings.sources)
    attachments = tuple(attach("datasets", name.removeprefix("datasets=")) for name in settings.catalogs or ())
    attachments += (attach("labels", settings.labels),) if settings.labels else ()
    _entities(attachments)
    if (labels := _paper_labels(attachments)) and (unknown := sorted(labels.unknown_names)):
        logger.warning("%d datasets of --labels are in no catalogue, such as %r.", len(unknown), unknown[0])
    folder.claim(["papers", *choose(settings.formats, DMDD_FORMATS)], settings.overwrite)
    if settings.scheduler:
        attachments = tuple(share(each, folder) for each in attachments)
    return {shard.key: ShardJob(settings, shard, attachments) for shard in shards}


def label_shard(job: ShardJob) -> LabelledShard:
    """Label a shard's papers, and keep those with a mention for the second round."""
    folder, result = CorpusFolder(job.settings.out), LabelledShard(0, Tally())
    papers = _labelled_papers(job, result.tally)
    while batch := list(islice(papers, PAPERS_IN_A_PART)):
        folder.stash(_part_name(job, result.parts), batch)
        result.parts += 1
    return result


def choose_zero_shot(tally: Tally, settings: DmddSettings) -> list[str]:
    most = max(1, _RARE_SHARE * tally.papers["labelled"])
    rare = sorted(entity for entity in tally.mentions if tally.naming_papers[entity] <= most)
    count = min(settings.zero_shot, len(rare), tally.papers["labelled"] // _PAPERS_PER_ZERO_SHOT)
    return sorted(random.Random(settings.seed).sample(rare, count))


def write_shard(job: ShardJob) -> Tally:
    """Write a shard's labelled papers and their sequences, in each split and format."""
    folder, tally = CorpusFolder(job.settings.out), Tally()
    for name in (_part_name(job, part) for part in range(job.parts)):
        papers = folder.stashed(name, list[LabelledPaper])
        for split in ("train", "test"):
            if chosen := [paper for paper in papers if _split_of(paper, job) == split]:
                tally.papers[split] += len(chosen)
                folder.publish(f"papers/{split}/{name}.parquet", functools.partial(_write_papers, chosen))
                examples = [example for paper in chosen for example in _sequences(paper, job.settings)]
                tally.lengths.update(len(token_offsets(each.text, each.spans)) for each in examples)
                unseen = [each for each in examples if any(s.extra["entity"] in job.zero_shot for s in each.spans)]
                for subset, members in ((split, examples), ("zero_shot", unseen)):
                    tally.sequences.update((subset, bool(example.spans)) for example in members)
                    _publish(folder, f"{subset}/{name}", members, job.settings)
    return tally


def _labelled_papers(job: ShardJob, tally: Tally) -> Iterator[LabelledPaper]:
    labels, seen = _paper_labels(job.attachments), set()
    for file, record in read_shard(job.shard):
        if record.paper is None:
            tally.papers["rejected"] += 1
            if tally.papers["rejected"] == 1:
                logger.warning("%s, line %d is the first rejected: %s", file.location, record.line, record.reason)
        elif record.paper.id in seen:
            tally.papers["duplicate"] += 1
        elif labels and not labels.of(record.paper):
            tally.papers["not_in_labels"] += 1
        else:
            seen.add(record.paper.id)
            paper = _labeller(job.attachments).label(record.paper, labels.of(record.paper) if labels else None)
            tally.count(paper)
            if paper.spans:
                yield paper


def _part_name(job: ShardJob, part: int) -> str:
    return f"{job.shard.key}-{part:04}"


def _split_of(paper: LabelledPaper, job: ShardJob) -> str:
    is_drawn = random.Random(f"split {job.settings.seed} {paper.id}").random() < job.settings.test_share
    return "test" if is_drawn or job.zero_shot.intersection(paper.named) else "train"


def _sequences(paper: LabelledPaper, settings: DmddSettings) -> list[Example]:
    return cut(paper, settings.unit, settings.negative_share, random.Random(f"negatives {settings.seed} {paper.id}"))


def _publish(folder: CorpusFolder, name: str, examples: Sequence[Example], settings: DmddSettings) -> None:
    for format in choose(settings.formats, DMDD_FORMATS) if examples else ():
        if format == "parquet":
            folder.publish(f"parquet/{name}.parquet", functools.partial(_write_sequences, examples))
        else:
            write = functools.partial(write_labels, examples=examples, format=format)
            folder.publish(f"{format}/{name}{SUFFIXES[format]}", write)


def _write_sequences(examples: Sequence[Example], path: Path) -> None:
    rows = []
    for example in examples:
        tokens, tags = tagged_tokens(example)
        rows.append(as_row(example) | {"tokens": [example.text[start:end] for start, end in tokens], "tags": tags})
    write_parquet(path, rows, SEQUENCES)


def _write_papers(papers: Sequence[LabelledPaper], path: Path) -> None:
    rows = (
        as_row(Example(paper.text, paper.spans, paper.id))
        | {"datasets": paper.datasets, "sections": msgspec.to_builtins(paper.sections)}
        for paper in papers
    )
    write_parquet(path, rows, PAPERS)


def _entities(attachments: tuple[Attachment, ...]) -> Sequence[Entity]:
    catalogs = tuple((each.kind, local_path(each)) for each in attachments if each.kind == "datasets")
    return load_catalog("datasets", Resources(catalogs))


@functools.lru_cache(1)
def _labeller(attachments: tuple[Attachment, ...]) -> Labeller:
    return Labeller(_entities(attachments))


@functools.lru_cache(1)
def _paper_labels(attachments: tuple[Attachment, ...]) -> PaperLabels | None:
    files = [local_path(each) for each in attachments if each.kind == "labels"]
    return PaperLabels(files[0], _entities(attachments)) if files else None
