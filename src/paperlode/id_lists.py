"""A user's list of papers: corpus ids, DOIs or PMC ids."""

import functools
from pathlib import Path

from paperlode.paper import Paper


@functools.cache
def read_ids(path: Path) -> frozenset[str]:
    return frozenset(path.read_text("utf-8-sig").lower().split())


def paper_keys(paper: Paper) -> set[str]:
    """The ids under which a list may name the paper, as `read_ids` spells them."""
    return {key.lower() for key in (paper.id, paper.metadata.doi, paper.metadata.pmcid) if key}
