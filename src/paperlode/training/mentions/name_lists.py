"""A linear model of what names look like, learnt from public lists of them."""

import gzip
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from paperlode.mentions.tagging.encoding import WIDEST_RUN
from paperlode.mentions.tagging.lexicon import LIKENESSES, Spellings
from paperlode.text.tokens import tokenize
from paperlode.training.loop import Schedule, train
from paperlode.training.span_files import read_json_lines

BUCKETS = 1 << 19
_BATCH, _STEPS = 16_384, 700
_GENERIC_END = re.compile(r"( R)?[ -](data ?sets?|corpus|benchmark|software|package|data)$", re.IGNORECASE)


def read_name_lists(folder: Path) -> list[list[str]]:
    """The names of each of LIKENESSES."""

    def rows(name: str) -> list[dict[str, Any]]:
        if (path := folder / f"{name}.json.gz").exists():
            return list(json.loads(gzip.decompress(path.read_bytes())))
        return [row for _, row in read_json_lines(folder / f"{name}.jsonl.gz")]

    def names(*files: str, keys: Iterable[str] = ("name",), fewest: int = 0) -> list[str]:
        values = [row.get(key) for file in files for row in rows(file) if row.get("count", 0) >= fewest for key in keys]
        return [name for value in values if value for name in ([value] if isinstance(value, str) else value)]

    # Names that SoftwareKG saw once are left out: they may come from the very articles that are kept for testing.
    software = names(*(f"software-{each}" for each in ("biotools", "czi", "scicrunch", "swo", "languages")))
    software += names("software-softwarekg", fewest=5) + names("software-cord19", fewest=20)
    possibly = names("software-wikidata", "software-cord19") + names("software-softwarekg", fewest=2)
    datasets = names("pwc_datasets", "pwc_dataset_names_2025", keys=("name", "full_name", "variants"))
    datasets += names("rich_context_datasets", keys=("title", "alt_title"))
    datasets += [row["name"] for row in rows("coleridge_name_labels") if row["is_dataset"]]
    others = names("pwc_methods", "pwc_tasks_2025", "software-stoplist", keys=("name", "full_name"))
    return [[_GENERIC_END.sub("", name) for name in each] for each in (software, possibly, datasets, others)]


def learn_name_weights(lists: list[list[str]], texts: Iterable[str]) -> NDArray[np.float32]:
    """Learn to tell the listed names from the other runs of tokens in the texts."""
    listed = [_name_features(names) for names in lists]
    keys, features = (np.concatenate(each) for each in zip(*listed, *map(_run_features, texts), strict=True))
    keys, firsts = np.unique(keys, return_index=True)
    inputs = torch.from_numpy(features[firsts])
    targets = torch.from_numpy(np.column_stack([np.isin(keys, known) for known, _ in listed])).float()
    names = targets.any(1).nonzero()[:, 0]
    model = nn.EmbeddingBag(BUCKETS, len(LIKENESSES), mode="sum")
    nn.init.constant_(model.weight, -1.5)

    def loss_at(_: int) -> torch.Tensor:
        batch = torch.cat([torch.randint(len(keys), [_BATCH]), names[torch.randint(len(names), [_BATCH // 4])]])
        return nn.functional.binary_cross_entropy_with_logits(model(inputs[batch]), targets[batch])

    train(model, loss_at, Schedule(_STEPS, learning_rate=0.03, weight_decay=0), title="Name lists")
    return model.weight.detach().numpy()


def _name_features(names: list[str]) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    names = [name for name in names if name.isascii()]
    tokens = tokenize(" ".join(names))
    edges = tokens.starts.searchsorted(np.cumsum([0, *(len(name) + 1 for name in names)]))
    spellings, is_short = Spellings(tokens, np.arange(len(tokens))), np.diff(edges) <= WIDEST_RUN + 1
    firsts, stops = edges[:-1][is_short], edges[1:][is_short]
    return spellings.keys(firsts, stops), spellings.features(firsts, stops, BUCKETS).T


def _run_features(text: str) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """A run from every fourth token, of each length in turn, and every distinct single token."""
    tokens = tokenize(text)
    spellings, each = Spellings(tokens, np.arange(len(tokens))), np.arange(len(tokens))
    singles = np.unique(spellings.keys(each, each + 1), return_index=True)[1]
    longer = each[:-WIDEST_RUN:4]
    firsts = np.concatenate([singles, longer])
    stops = np.concatenate([singles + 1, longer + 2 + np.arange(len(longer)) % (WIDEST_RUN - 1)])
    return spellings.keys(firsts, stops), spellings.features(firsts, stops, BUCKETS).T
