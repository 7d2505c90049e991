"""The rows of a mention table."""

import functools
import re
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from paperlode.mentions.description import Describer, Mention
from paperlode.mentions.hits import Hit, load_hit_finder
from paperlode.mentions.tagging import Name, load_tagger
from paperlode.resources import Resources
from paperlode.text.document import Document

_IN_ADDRESS = re.compile(r"(?://|www\.)\S*$")
_SCORE_OF_LISTED_NAME = 0.5  # only the user's list speaks for it


def load_rows(kind: str, resources: Resources) -> Callable[[Document], list[dict[str, Any]]]:
    """A function from a paper to its rows of one kind, "dataset" or "software"."""
    find_names, describer = load_name_finder(resources), Describer(kind, resources)

    def rows(document: Document) -> list[dict[str, Any]]:
        names = [name for name in document.once(find_names) if name.kind == kind]
        mentions = describer.describe(document, [(name.start, name.end) for name in names])
        return [_row(document, mention, name.score) for mention, name in zip(mentions, names, strict=True)]

    return rows


@functools.cache
def load_name_finder(resources: Resources) -> Callable[[Document], list[Name]]:
    """The tagger's names, and the unmistakable names of the user's own lists that it passed over."""
    tag, find_hits = load_tagger(resources), load_hit_finder(resources)
    if not resources.catalogs:
        return lambda document: document.once(tag)
    return lambda document: _with_listed_names(document.text, document.once(tag), document.once(find_hits))


def _with_listed_names(text: str, names: list[Name], hits: list[Hit]) -> list[Name]:
    ends = [name.end for name in names]
    added: list[Name] = []
    for hit in hits:
        following = bisect_right(ends, hit.start)
        is_free = following == len(names) or hit.end <= names[following].start
        is_vouched_for = hit.from_user and not hit.is_crowdsourced and not hit.ambiguous
        is_clear = is_vouched_for and not _IN_ADDRESS.search(text, max(hit.start - 60, 0), hit.start)
        if is_clear and is_free and (not added or added[-1].end <= hit.start):
            added.append(Name(hit.start, hit.end, hit.kind, _SCORE_OF_LISTED_NAME))
    return sorted(names + added)


def _row(document: Document, mention: Mention, score: float) -> dict[str, Any]:
    return {
        "mention_id": f"{document.paper.id}:{mention.start}-{mention.end}",
        "char_start": mention.start,
        "char_end": mention.end,
        "mention": document.text[mention.start : mention.end],
        "sentence": document.text[slice(*mention.sentence)],
        "section": document.section(mention.start),
        "section_class": mention.section_class,
        "entity_id": mention.identity.id,
        "entity_name": mention.identity.name,
        "in_catalog": mention.identity.entity is not None,
        "role": mention.role,
        "score": score,
        **mention.attributes,
    }
