"""Where a paper has names from the catalogues: one search for datasets and software together."""

import functools
from collections.abc import Callable
from typing import Literal, NamedTuple, cast

from paperlode.catalogs.catalog import load_catalog
from paperlode.catalogs.matcher import Matcher
from paperlode.resources import Resources
from paperlode.text.document import Document

Kind = Literal["dataset", "software"]
CATALOG_OF_KIND = {"dataset": "datasets", "software": "software"}


class Hit(NamedTuple):
    start: int
    end: int
    kind: Kind
    ambiguous: bool
    from_user: bool
    is_crowdsourced: bool = False


def load_hit_finder(resources: Resources) -> Callable[[Document], list[Hit]]:
    """For `Document.once`. Hits come by start and then longest first, and may overlap."""
    return _load(Resources(tuple(each for each in resources.catalogs if each[0] in CATALOG_OF_KIND.values())))


@functools.cache
def _load(resources: Resources) -> Callable[[Document], list[Hit]]:
    catalogs = {kind: load_catalog(name, resources) for kind, name in CATALOG_OF_KIND.items()}
    kinds = {id(entity): cast(Kind, kind) for kind, catalog in catalogs.items() for entity in catalog}
    matcher = Matcher([entity for catalog in catalogs.values() for entity in catalog], acronyms=False)

    def find_hits(document: Document) -> list[Hit]:
        return [
            Hit(start, end, kinds[id(entity)], ambiguous, not entity.built_in, entity.is_crowdsourced)
            for start, end, entity, ambiguous in matcher.find_in(document)
        ]

    return find_hits
