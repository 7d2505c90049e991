"""Training the two networks on samples, and writing them as a model folder."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from paperlode.mentions.hits import load_hit_finder
from paperlode.mentions.tagging.cascade import READER_FILE, SCOUT_FILE, scout_inputs
from paperlode.mentions.tagging.encoding import Indices, encode, hit_tags
from paperlode.mentions.tagging.lexicon import Lexicon
from paperlode.mentions.tagging.windows import choose_anchors
from paperlode.resources import Resources
from paperlode.text.document import Document
from paperlode.training.export import export_onnx, observe_ranges
from paperlode.training.loop import Schedule, train
from paperlode.training.mentions.corpora import Corpus, LabelledPaper
from paperlode.training.mentions.networks import Reader, Recurrence, Scout
from paperlode.training.mentions.samples import ROWS, Glances, Passages, Sample
from paperlode.training.mentions.targets import OUTPUTS, make_targets

_OUTPUT_WEIGHTS = torch.tensor([1, 1, 1, 1, 0.4, 0.4, 0.15, 0.2, 0.2])
_SCOUT_INPUTS = ("vectors", "word_ids", "likeness", "neighbours", "token_ids")
_READER_INPUTS = ("vectors", "word_ids", "word_of", "token_ids", "likeness", "opens")


def make_sample(labelled: LabelledPaper, corpus: Corpus, habit: int, lexicon: Lexicon, larger: Resources) -> Sample:
    document = Document(labelled.paper)
    hits, larger_hits = load_hit_finder(Resources())(document), load_hit_finder(larger)(document)
    encoding = encode(document, lexicon, hits)
    doubted = [*hits, *(hit for hit in larger_hits if hit.from_user and hit.kind in corpus.trust)]
    doubted.sort(key=lambda hit: (hit.start, -hit.end))
    targets = make_targets(document, labelled.spans, corpus, encoding.word_of, doubted)
    return Sample(document.tokens, encoding, hit_tags(document.tokens, larger_hits), targets, corpus.share, habit)


def fit_scout(scout: Scout, glances: Glances, schedule: Schedule, checkpoint: Path | None = None) -> None:
    def loss_at(step: int) -> Tensor:
        inputs, in_name = glances.batch(step)
        return binary_cross_entropy_with_logits(scout(*inputs).float(), in_name)

    train(scout, loss_at, schedule, checkpoint, "Scout")


def find_anchors(scout: Scout, sample: Sample, lexicon: Lexicon, threshold: float) -> Indices:
    """The scout's anchors and the labelled names' tokens, clearest first."""
    places, inputs = scout_inputs(sample.encoding, lexicon)
    with torch.inference_mode():
        logits = scout(*map(torch.from_numpy, inputs.values())).numpy()
    clearness = sample.targets.in_name * 100.0
    anchors = np.union1d(choose_anchors(sample.encoding, places, logits, threshold), np.flatnonzero(clearness))
    clearness[places] += logits + 50
    return anchors[np.argsort(-clearness[anchors], kind="stable")]


def fit_reader(reader: Reader, passages: Passages, epochs: int, rate: float, checkpoint: Path | None = None) -> None:
    """Each corpus with habits of its own gets a correction to the reader's output, which is then thrown away."""
    tokens, pieces = passages.epochs(epochs)
    habits = nn.Linear(reader.head.in_features, (passages.habits.max() + 1) * OUTPUTS)
    for parameter in habits.parameters():
        nn.init.zeros_(parameter)

    def loss_at(step: int) -> Tensor:
        states = reader.read(*passages.inputs(tokens[step], pieces[step], step))
        table = passages.table
        habit, values, weights = (
            torch.from_numpy(a[tokens[step]]) for a in (passages.habits, table.values, table.weights)
        )
        corrections = (
            habits(states).view(len(habit), -1, OUTPUTS).gather(1, habit[:, None, None].expand(-1, 1, OUTPUTS))
        )
        logits = reader.head(states).float() + corrections[:, 0] * (habit[:, None] > 0) * 0.3
        return binary_cross_entropy_with_logits(logits, values, weights * _OUTPUT_WEIGHTS) * 100

    _set_rows(reader, ROWS)
    schedule = Schedule(len(tokens), rate, weight_decay=0.1, checkpoint_every=2000)
    train(nn.ModuleList([reader, habits]), loss_at, schedule, checkpoint, "Reader")
    _set_rows(reader, 1)


def export_scout(scout: Scout, glances: Glances, folder: Path) -> None:
    _export(scout, _SCOUT_INPUTS, [glances.batch(step)[0] for step in range(8)], folder / SCOUT_FILE)


def export_reader(reader: Reader, passages: Passages, folder: Path) -> None:
    batches = [passages.inputs(tokens, pieces, 0) for tokens, pieces in zip(*passages.epochs(1), strict=True)][:8]
    _export(reader, _READER_INPUTS, batches, folder / READER_FILE)


def _export(network: nn.Module, names: Iterable[str], batches: Sequence[list[Tensor]], path: Path) -> None:
    ranges = observe_ranges(network.eval(), lambda: [network(*batch) for batch in batches])
    ranges = {name: each for name, each in ranges.items() if name not in ("head", "likeness")}
    inputs = dict(zip(names, batches[0], strict=True))
    export_onnx(network, inputs, path, dict.fromkeys(inputs, (0,)), ranges)


def _set_rows(reader: Reader, rows: int) -> None:
    for layer in reader.modules():
        if isinstance(layer, Recurrence):
            layer.rows = rows
