"""One pass over a paper that finds the names of datasets and of software."""

import functools
from collections.abc import Callable

from paperlode.mentions.hits import load_hit_finder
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
    find_hits = load_hit_finder(resources)
    return lambda document: without_overlaps(
        Name(hit.start, hit.end, hit.kind, 0.8) for hit in document.once(find_hits) if not hit.ambiguous
    )
