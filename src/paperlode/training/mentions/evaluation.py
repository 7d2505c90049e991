"""The names that `paperlode run` finds in span files joined into whole papers."""

from bisect import bisect_right
from collections.abc import Sequence

from paperlode.mentions.hits import CATALOG_OF_KIND
from paperlode.mentions.rows import load_name_finder
from paperlode.resources import Resources
from paperlode.text.document import Document
from paperlode.training.mentions.corpora import join_rows
from paperlode.training.span_files import Example, LabelledSpan

KIND_OF_TASK = {task: kind for kind, task in CATALOG_OF_KIND.items()}


def predict(examples: Sequence[Example], resources: Resources) -> list[Example]:
    """Each example with the dataset and software names found in it, when its document is read whole."""
    find_names = load_name_finder(resources)
    found: list[list[LabelledSpan]] = []
    for paper, _ in join_rows(examples):
        starts, first = [block.start for block in paper.blocks], len(found)
        found += [[] for _ in starts]
        for start, end, kind, confidence in find_names(Document(paper)):
            row = bisect_right(starts, start) - 1
            found[first + row].append(LabelledSpan(start - starts[row], end - starts[row], kind, {"score": confidence}))
    return [Example(each.text, spans, each.doc, each.section) for each, spans in zip(examples, found, strict=True)]
