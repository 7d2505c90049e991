"""The recipe that makes the shipped reference parser."""

import sys
from pathlib import Path
from random import Random

import numpy as np
import torch

from paperlode.corpus.giant.mix import training_mix
from paperlode.corpus.giant.sources import read_bibliography
from paperlode.references.labeller import SHIPPED
from paperlode.training.loop import Schedule
from paperlode.training.references.corpora import corpus_pieces, held_out_titles, read_split
from paperlode.training.references.damage import close_up, damage, swap_values
from paperlode.training.references.evaluation import score_examples
from paperlode.training.references.fitting import count_vocabulary, fit, save_model
from paperlode.training.references.network import Network
from paperlode.training.references.pieces import Piece, text_of, to_pieces
from paperlode.training.references.pools import Pools
from paperlode.training.span_files import Example, read_examples, read_json_lines, write_examples


class _LateCooling(Schedule):
    """The rate stays high for long, and falls steeply over the last 7,000 steps."""

    def rate(self, step: int) -> float:
        shares = {-1: 0, 1499: 1, 15_000: 1, 27_000: 23 / 35, self.steps: 0}
        return self.learning_rate * float(np.interp(step, list(shares), list(shares.values())))


SCHEDULE = _LateCooling(steps=34_000, learning_rate=4e-3, weight_decay=0.05, checkpoint_every=1000)
VOCABULARY_SIZE = 60_000
# Each source's share of the samples, in per cent.
CORPORA = {
    "grobid": 18,
    "anystyle": 4,
    "anystyle_good": 7,
    "umass": 3,
    "excite_de": 2,
    "venice": 0.3,
    "giant": 9,
    "giant_sample": 0.4,
    "pmc_silver": 2.3,
}
SYNTHETIC = {"csl": 13, "printed": 34, "glued": 7}
_POOLED_CORPORA = ("grobid", "anystyle", "anystyle_good", "giant", "giant_sample")
_RECORDS, _RENDERED_STRINGS = "records.csl.jsonl.gz", 60_000
_BENCHMARK_SHARDS = ("part-009.gz", "part-010.gz")


class Mixture:
    """An endless, weighted stream of real and synthetic samples."""

    def __init__(self, data: Path, work: Path) -> None:
        splits = {name: read_split(data, name) for name in CORPORA}
        self.dev = {name: dev for name, (_, dev) in splits.items() if dev}
        self.corpora = {name: [corpus_pieces(name, each) for each in train] for name, (train, _) in splits.items()}
        self.corpora["csl"] = [to_pieces(example) for example in _rendered(data, work)]
        self.pools = _gather_pools(data, [example for name in _POOLED_CORPORA for example in splits[name][0]])
        self._grammar = self.pools.grammar()
        self._shares = CORPORA | SYNTHETIC

    def draw(self, random: Random) -> list[Piece]:
        [source] = random.choices(list(self._shares), list(self._shares.values()))
        if source == "glued":
            return self._grammar.write(source, random)
        if source == "printed":
            return damage(self._grammar.write(source, random), random)
        pieces = random.choice(self.corpora[source])
        if source in ("umass", "venice") and random.random() < 0.8:
            pieces = close_up(pieces)
        return damage(swap_values(pieces, random, self._grammar), random)

    def texts(self) -> list[str]:
        """What the vocabulary is counted on: everything real once, and a sample of the stream."""
        random = Random(0)
        samples = [self.draw(random) for _ in range(15_000)]
        real = [pieces for name in CORPORA for pieces in self.corpora[name]]
        values = [value for pool in self.pools.values.values() for value in pool]
        return [*map(text_of, real + samples), *values, *map(" ".join, self.pools.people)]


def rebuild(data: Path, out: Path | None, work: Path) -> Path:
    folder = out or SHIPPED
    mixture = Mixture(data, work)
    vocabulary = count_vocabulary(mixture.texts(), VOCABULARY_SIZE)
    torch.manual_seed(0)
    network = Network(len(vocabulary.hashes))
    fit(network, vocabulary, mixture.draw, SCHEDULE, work / "checkpoint.pt")
    save_model(network, vocabulary, mixture.draw, folder)
    for name, examples in mixture.dev.items():
        print(f"{name}, dev part: macro F1 {score_examples(examples, folder).macro_f1:.3f}", file=sys.stderr)
    return folder


def _rendered(data: Path, work: Path) -> list[Example]:
    """The records in every CSL style. Rendering is slow, so the result is kept for a rerun."""
    file = work / "rendered.jsonl.gz"
    if not file.exists():
        work.mkdir(parents=True, exist_ok=True)
        with (data / "references" / _RECORDS).open("rb") as records:
            write_examples(file, training_mix(read_bibliography(records, _RECORDS), _RENDERED_STRINGS))
    return list(read_examples(file))


def _gather_pools(data: Path, examples: list[Example]) -> Pools:
    pools = Pools()
    for example in examples:
        pools.add_example(example)
    for _, record in read_json_lines(data / "references" / _RECORDS):
        pools.add_record(record)
    banned_titles = held_out_titles(data)
    for shard in sorted((data / "corpus" / "bench" / "s2orc").glob("*.gz")):
        if shard.name not in _BENCHMARK_SHARDS:
            pools.add_shard(shard, banned_titles)
    return pools
