"""A user's CRF, BiLSTM or encoder in the tagger's place, for one kind of name or both."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from paperlode.errors import UsageError
from paperlode.mentions.hits import CATALOG_OF_KIND, Kind
from paperlode.mentions.tagging.cascade import MODEL_KIND
from paperlode.mentions.tagging.names import KINDS, Name, without_overlaps
from paperlode.models.folder import ModelFolder, open_model
from paperlode.models.sequences import Row
from paperlode.models.span_tagger import SpanTagger, is_span_tagger
from paperlode.resources import Resources
from paperlode.text.document import Document

Tagger = Callable[[Document], list[Name]]
KIND_OF_TASK: dict[str, Kind] = {CATALOG_OF_KIND[kind]: kind for kind in KINDS}


def span_tagger_folders(resources: Resources) -> dict[str, ModelFolder]:
    folders = {task: open_model(path, MODEL_KIND) for task in KIND_OF_TASK if (path := resources.model_folder(task))}
    return {task: folder for task, folder in folders.items() if is_span_tagger(folder)}


def with_span_taggers(resources: Resources, load_tagger: Callable[[Resources], Tagger]) -> Tagger:
    """A kind of name that has no such model stays with what `load_tagger` gives."""
    folders = span_tagger_folders(resources)
    taggers = {KIND_OF_TASK[task]: _load(folder, task) for task, folder in folders.items()}
    usual = load_tagger(replace(resources, models=tuple(each for each in resources.models if each[0] not in folders)))

    def tag(document: Document) -> list[Name]:
        names = [name for kind, tagger in taggers.items() for name in _names(tagger, kind, document)]
        if len(taggers) < len(KIND_OF_TASK):
            names += [name for name in usual(document) if name.kind not in taggers]
        return without_overlaps(names)

    return tag


def _load(folder: ModelFolder, task: str) -> SpanTagger:
    tagger = SpanTagger(folder)
    if tagger.labels != [KIND_OF_TASK[task]]:
        raise UsageError(f"{folder.path} finds {' and '.join(tagger.labels)} names, but one for {task} is needed.")
    return tagger


def _names(tagger: SpanTagger, kind: Kind, document: Document) -> Iterator[Name]:
    blocks = document.paper.blocks
    rows = [Row(document.text[block.start : block.end], document.paper.id, block.heading) for block in blocks]
    for block, spans in zip(blocks, tagger(rows), strict=True):
        for span in spans:
            yield Name(block.start + span.start, block.start + span.end, kind, round(span.score, 4))
