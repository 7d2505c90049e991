"""How well annotators agree, by Fleiss' kappa (1971)."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path

from paperlode.errors import UsageError
from paperlode.training.scoring import TOKEN, pair_by_text
from paperlode.training.span_files import Example

Rating = tuple[str | None, ...]  # each annotator's label for one item


def fleiss_kappa(ratings: Sequence[Sequence[Hashable]]) -> float | None:
    """None when everyone always gives the one same label, since then chance explains it all."""
    totals = Counter(label for item in ratings for label in item)
    if len(totals) < 2:
        return None
    raters = len(ratings[0])
    agreeing_pairs = sum(count * (count - 1) for item in ratings for count in Counter(item).values())
    observed = agreeing_pairs / (len(ratings) * raters * (raters - 1))
    by_chance = sum((count / totals.total()) ** 2 for count in totals.values())
    return (observed - by_chance) / (1 - by_chance)


def agreement_rows(ratings: Sequence[Rating]) -> list[dict[str, object]]:
    """Kappa for each label against the rest, with the items that anyone gave it, and then for all labels."""
    if not ratings:
        raise UsageError("The files have no text in common. Give each annotator's labels for the same texts.")
    items = Counter(label for item in ratings for label in set(item) if label is not None)
    rows: list[dict[str, object]] = [
        {"label": label, "kappa": fleiss_kappa([[each == label for each in item] for item in ratings]), "items": count}
        for label, count in sorted(items.items())
    ]
    return [*rows, {"label": "all", "kappa": fleiss_kappa(ratings), "items": len(ratings)}]


def token_ratings(files: Mapping[Path, Sequence[Example]]) -> list[Rating]:
    """The labels of each word and number, in the texts that all the files have."""
    first, *others = files
    versions = {id(row): [row] for row in files[first]}
    for file in others:
        for row, other in pair_by_text(files[first], files[file], file):
            versions[id(row)].append(other)
    shared = (rows for rows in versions.values() if len(rows) == len(files))
    return [rating for rows in shared for rating in zip(*map(_token_labels, rows), strict=True)]


def _token_labels(row: Example) -> list[str | None]:
    labels = {offset: span.label for span in row.spans for offset in range(span.start, span.end)}
    return [labels.get(token.start()) for token in TOKEN.finditer(row.text)]
