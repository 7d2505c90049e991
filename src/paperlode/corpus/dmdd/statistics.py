"""Counts that add up over shards, and the figures of DMDD's tables 1, 2 and 4 that come from them."""

from collections import Counter
from itertools import islice
from typing import Any, Self

import msgspec

from paperlode.corpus.dmdd.labelling import LabelledPaper


class Tally(msgspec.Struct):
    papers: Counter[str] = msgspec.field(default_factory=Counter)  # by what became of them
    spellings: Counter[str] = msgspec.field(default_factory=Counter)
    mentions: Counter[str] = msgspec.field(default_factory=Counter)  # by entity
    naming_papers: Counter[str] = msgspec.field(default_factory=Counter)  # by entity
    sequences: Counter[tuple[str, bool]] = msgspec.field(default_factory=Counter)  # by split, and if it has a mention
    lengths: Counter[int] = msgspec.field(default_factory=Counter)  # of sequences, in tokens

    def count(self, paper: LabelledPaper) -> None:
        self.papers["labelled" if paper.spans else "no_mention"] += 1
        self.spellings.update(paper.text[span.start : span.end] for span in paper.spans)
        self.mentions.update(span.extra["entity"] for span in paper.spans)
        self.naming_papers.update(paper.named if paper.spans else ())

    def __iadd__(self, other: Self) -> Self:
        for name in self.__struct_fields__:
            getattr(self, name).update(getattr(other, name))
        return self

    def summary(self) -> dict[str, Any]:
        return {
            "papers": dict(sorted(self.papers.items())),
            "mentions": self.mentions.total(),
            "entities": len(self.mentions),
            "unique_mentions": len(self.spellings),
            "diversity": diversity(set(self.spellings)),
            "sequences": {
                split: {"positive": self.sequences[split, True], "negative": self.sequences[split, False]}
                for split in sorted({split for split, _ in self.sequences})
            },
            "median_tokens": _median(self.lengths),
        }


def diversity(unique_mentions: set[str]) -> dict[str, float]:
    """The share of distinct mentions that have several words, no digit, and only lower case."""
    counts = {
        "long": sum(len(mention.split()) > 1 for mention in unique_mentions),
        "letters_and_punctuation": sum(not any(map(str.isdigit, mention)) for mention in unique_mentions),
        "all_lower": sum(mention.islower() for mention in unique_mentions),
    }
    return {name: round(count / len(unique_mentions), 3) for name, count in counts.items()}


def _median(counts: Counter[int]) -> int:
    ordered = Counter(dict(sorted(counts.items()))).elements()
    return next(islice(ordered, counts.total() // 2, None))
