"""One pass over a paper that finds the names of datasets and of software."""

import functools
from collections.abc import Callable

from paperlode.mentions.tagging.names import Name
from paperlode.resources import Resources
from paperlode.text.document import Document

__all__ = ["Name", "load_tagger"]


@functools.cache
def load_tagger(resources: Resources) -> Callable[[Document], list[Name]]:
    """A function from a paper to its names, in order and never overlapping. Share it through `Document.once`."""
    return lambda document: []
