"""Fine-tuning the reference parser on a user's labels, while it rehearses generated references in other styles."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import msgspec

from paperlode.models.folder import NETWORK_FILE
from paperlode.references.labeller import SHIPPED, read_vocabulary
from paperlode.training.export import load_weights
from paperlode.training.loop import Schedule
from paperlode.training.references.corpora import corpus_pieces
from paperlode.training.references.damage import close_up, damage
from paperlode.training.references.fitting import BATCH_SIZE, Sample, fit, save_model
from paperlode.training.references.grammar import Grammar
from paperlode.training.references.network import Network
from paperlode.training.references.pieces import text_of
from paperlode.training.references.pools import Pools
from paperlode.training.rehearsal import DEMO_SHARD, keeping_change
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example

EPOCHS, FEWEST_STEPS = 16, 60
LEARNING_RATE = 1e-3
OWN_SHARE = 0.5  # of each batch; the rest is rehearsal
KEPT_CHANGE = 0.7
_LINKS = {
    "doi": ["10.#%%%/<j.<cell|jcp|ins>.20%%.0#.0%%|s%%%%%-0%%-%%%%-#|^^^^.20%%.#%%%%%|#%%%%%%.#%%%%%%>"],
    "url": ["<https://|http://www.><example|data.example>.<org|edu|com>/<papers|reports|~lee>/#%%<|.pdf|.html>"],
}
# The recipe fills these pools from corpora that users do not have. Here, rules that need no pool stand in.
_STAND_INS = {
    **dict.fromkeys(["title", "paper_title", "book_title", "booktitle", "series"], "textbook"),
    "journal": "periodical",
    "meeting": "long_meeting",
    "publisher": "technical_house",
    "location": "city",
    "institution": "university",
}
_POOL_SIZE = 200


def fine_tune(examples: Sequence[Example], base: Path | None, out: Path, settings: ModelSettings) -> None:
    base = base or SHIPPED
    vocabulary = read_vocabulary(base)
    network = Network(len(vocabulary.hashes))
    load_weights(network, base / NETWORK_FILE)
    own, grammar = _samples(examples), _rehearsal_grammar()

    def draw(random: Random) -> Sample:
        if random.random() >= OWN_SHARE:
            return grammar.write("glued", random) if random.random() < 0.25 else _printed(grammar, random)
        sample = random.choice(own)
        return random.choice([sample, sample, damage(close_up(sample), random)])

    steps = round((settings.epochs or EPOCHS) * len(own) / (OWN_SHARE * BATCH_SIZE))
    steps = max(steps, 1 if settings.epochs else FEWEST_STEPS)
    with keeping_change(network, KEPT_CHANGE):
        fit(network, vocabulary, draw, Schedule(steps, LEARNING_RATE, 0, warm_up=0.1, seed=settings.seed), None)
    save_model(network, vocabulary, draw, out)


def _samples(examples: Sequence[Example]) -> list[Sample]:
    """A field that the user never marks is taken as not annotated, so that the parser goes on finding it."""
    marked = sorted({span.label for example in examples for span in example.spans})
    return [corpus_pieces("own", msgspec.structs.replace(each, labels=each.labels or marked)) for each in examples]


def _printed(grammar: Grammar, random: Random) -> Sample:
    return damage(grammar.write("printed", random), random)


def _rehearsal_grammar() -> Grammar:
    pools, random = Pools(), Random(0)

    def fill(rules: dict[str, str], grammar: Grammar) -> None:
        for pool, rule in rules.items():
            pools.values[pool] |= dict.fromkeys(text_of(grammar.write(rule, random)) for _ in range(_POOL_SIZE))

    pools.add_shard(DEMO_SHARD, set())
    fill({name: name for name in _LINKS}, Grammar(_LINKS, {}))
    fill(_STAND_INS, pools.grammar())
    return pools.grammar()
