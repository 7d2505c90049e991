"""What a view's definition holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

KINDS = {"dataset": "dataset_mentions", "software": "software_mentions"}
KIND = {"kind": "`dataset` or `software`."}
ENTITY = {"entity_id": "The dataset or program.", "entity_name": "Its name, as most papers spell it."}
YEAR = {"year": "Year of publication. Null for the papers without one."}


@dataclass(frozen=True)
class View:
    """The stage says how a view may be computed, which is what lets a report read a few shards at a time.

    paper:  each row comes from one paper, and so from one shard.
    tally:  counts over papers. A key may have several rows, one for each batch of shards, so readers sum them.
    metric: reads only tallies, other metrics and the cohort's list.
    """

    name: str
    stage: Literal["paper", "tally", "metric"]
    sql: str
    row: str = ""  # what a row is. Users see only the views that have one
    columns: Mapping[str, str] = field(default_factory=dict)
    order: str = ""  # for exports, of a view that is too large to sort whenever it is read


def union(selects: Iterable[str]) -> str:
    return "\nUNION ALL\n".join(selects)
