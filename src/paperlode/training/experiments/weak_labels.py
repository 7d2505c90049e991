"""The corpora of the DMDD study: papers labelled from the catalogue alone, and papers labelled by people."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from paperlode.catalogs.entity import Entity
from paperlode.corpus.dmdd.labelling import LabelledPaper, Labeller
from paperlode.corpus.dmdd.sequences import cut
from paperlode.corpus.settings import Unit
from paperlode.paper import Heading, Paper
from paperlode.training.mentions.corpora import Corpus, read_corpus, read_unlabelled
from paperlode.training.span_files import Example, LabelledSpan

NEGATIVE_SHARE = 0.2


def weakly_labelled(data: Path, entities: Sequence[Entity], *, with_shards: bool) -> list[LabelledPaper]:
    """SciREX's training papers, whose own labels are not read, and perhaps the shards of S2ORC."""
    papers = (_with_sections(each.paper) for each in read_corpus(data, Corpus("datasets/scirex.train", {}, tidy=True)))
    labeller = Labeller(entities)
    return [labeller.label(paper) for paper in chain(papers, read_unlabelled(data) if with_shards else ())]


def sequences(papers: Sequence[LabelledPaper], unit: Unit) -> list[Example]:
    """Each stands alone, so that training does not join it to the next."""
    rng = random.Random(0)
    return [replace(example, doc=None) for paper in papers for example in cut(paper, unit, NEGATIVE_SHARE, rng)]


def human_labelled(data: Path, corpus: Corpus) -> Iterator[Example]:
    """A training corpus's papers, but for those that another corpus tests on."""
    for paper, spans in read_corpus(data, corpus):
        for start, end, *_ in paper.blocks:
            own = (span for span in spans if start <= span.start < end)
            shifted = [LabelledSpan(span.start - start, span.end - start, span.label) for span in own]
            yield Example(paper.text[start:end], shifted, paper.id)


def _with_sections(paper: Paper) -> Paper:
    """Each of SciREX's rows is a section."""
    blocks = [block._replace(heading=number) for number, block in enumerate(paper.blocks)]
    return Paper(paper.id, paper.text, blocks, [Heading(str(number)) for number in range(len(blocks))])
