"""One pass over a paper that finds the names of datasets and of software."""

import functools
from collections.abc import Callable

from paperlode.mentions.hits import CATALOG_OF_KIND, load_hit_finder
from paperlode.mentions.tagging.cascade import SHIPPED_MODEL, Cascade
from paperlode.mentions.tagging.names import Name, without_overlaps
from paperlode.mentions.tagging.span_taggers import span_tagger_folders, with_span_taggers
from paperlode.resources import Resources
from paperlode.text.document import Document

__all__ = ["Name", "load_tagger"]


@functools.cache
def load_tagger(resources: Resources) -> Callable[[Document], list[Name]]:
    """A function from a paper to its names, in order and never overlapping. Share it through `Document.once`."""
    if span_tagger_folders(resources):
        return with_span_taggers(resources, load_tagger)
    folders = {kind: resources.model_folder(task) or SHIPPED_MODEL for kind, task in CATALOG_OF_KIND.items()}
    models = {folder: Cascade(folder) for folder in folders.values()}
    find_hits = load_hit_finder(resources)

    def tag(document: Document) -> list[Name]:
        hits = document.once(find_hits)
        return without_overlaps(
            name
            for folder, model in models.items()
            for name in model.names(document, hits)
            if folders[name.kind] == folder
        )

    return tag
