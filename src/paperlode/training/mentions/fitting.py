"""Training the two networks on samples, and writing them into a model folder."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from paperlode.mentions.hits import load_hit_finder
from paperlode.mentions.tagging.cascade import MODEL_KIND, READER_FILE, SCOUT_FILE, scout_inputs
from paperlode.mentions.tagging.encoding import Indices, encode, hit_tags
from paperlode.mentions.tagging.lexicon import Lexicon
from paperlode.mentions.tagging.names import KINDS
from paperlode.mentions.tagging.windows import choose_anchors
from paperlode.models.folder import open_model
from paperlode.resources import Resources
from paperlode.text.document import Document
from paperlode.training.export import export_onnx, load_weights, observe_ranges
from paperlode.training.loop import Schedule, train
from paperlode.training.mentions.corpora import CORPORA, Corpus, LabelledPaper
from paperlode.training.mentions.integer_lstm import round_lstms
from paperlode.training.mentions.networks import Reader, Scout, Shape
from paperlode.training.mentions.samples import Glances, Passages, Sample
from paperlode.training.mentions.targets import FOUND, OUTPUTS, make_targets
from paperlode.training.rehearsal import keeping_change

CHECKPOINTS = _SCOUT_CHECKPOINT, _READER_CHECKPOINT = "scout.pt", "reader.pt"
_OUTPUT_WEIGHTS = torch.tensor([1, 1, 1, 1, 0.4, 0.4, 0.15, 0.2, 0.2])
_SCOUT_INPUTS = ("vectors", "word_ids", "likeness", "neighbours", "token_ids")
_READER_INPUTS = ("vectors", "word_ids", "word_of", "token_ids", "likeness", "opens")
_TRAINING_THRESHOLD = -2.0  # the reader learns from more of the scout's false alarms than it will meet
_TYPICAL_BATCHES = 8


def make_sample(labelled: LabelledPaper, corpus: Corpus, lexicon: Lexicon, larger: Resources) -> Sample:
    """`larger` holds the catalogues that some batches see beside the built-in ones."""
    document = Document(labelled.paper)
    hits, larger_hits = (document.once(load_hit_finder(each)) for each in (Resources(), larger))
    encoding = encode(document, lexicon, hits)
    doubted = [*hits, *(hit for hit in larger_hits if hit.from_user and hit.kind in corpus.trust)]
    doubted.sort(key=lambda hit: (hit.start, -hit.end))
    targets = make_targets(document.text, encoding, labelled.spans, corpus, doubted)
    habit = CORPORA.index(corpus) + 1 if corpus.own_habits else 0
    return Sample(encoding, hit_tags(encoding.tokens, larger_hits), targets, corpus.share, habit)


def names_in(labelled: LabelledPaper) -> Iterator[str]:
    """The names that training takes for datasets or software."""
    text, labels = labelled.paper.text, {*KINDS, *(FOUND + kind for kind in KINDS), "material", "package"}
    return (text[start:end] for start, end, label in labelled.spans if label in labels)


def load_networks(folder: Path) -> tuple[Scout, Reader, Lexicon]:
    """A model folder's networks in torch, to train on."""
    lexicon, shape = Lexicon.load(folder), Shape(**open_model(folder, MODEL_KIND).settings["shape"])
    scout, reader = Scout(lexicon.vectors.shape[1]), Reader(lexicon.vectors.shape[1], shape)
    load_weights(scout, folder / SCOUT_FILE)
    load_weights(reader, folder / READER_FILE)
    return scout.eval(), reader.eval(), lexicon


def fit_scout(scout: Scout, samples: Sequence[Sample], lexicon: Lexicon, schedule: Schedule, folder: Path) -> None:
    """Writes the network, and its checkpoint, into the folder."""
    glances = Glances(samples, lexicon)

    def loss_at(step: int) -> Tensor:
        inputs, in_name = glances.batch(step)
        return binary_cross_entropy_with_logits(scout(*inputs).float(), in_name)

    train(scout, loss_at, schedule, folder / _SCOUT_CHECKPOINT, "Scout")
    _export(scout, _SCOUT_INPUTS, [glances.batch(step)[0] for step in range(_TYPICAL_BATCHES)], folder / SCOUT_FILE)


def fit_reader(
    reader: Reader,
    scout: Scout,
    samples: Sequence[Sample],
    lexicon: Lexicon,
    epochs: int,
    rate: float,
    folder: Path,
    kept_change: float = 1,
) -> None:
    """Writes the network, and its checkpoint, into the folder."""
    passages = Passages(samples, [_find_anchors(scout, sample, lexicon) for sample in samples], lexicon)
    steps, habits = passages.epochs(epochs), _Habits(reader.head.in_features, int(passages.habits.max()) + 1)

    def loss_at(step: int) -> Tensor:
        tokens, pieces = steps[step]
        states = reader.read(*passages.inputs(tokens, pieces, step))
        habit, values, weights = passages.labels(tokens)
        logits = reader.head(states).float() + habits(states, habit)
        return binary_cross_entropy_with_logits(logits, values, weights * _OUTPUT_WEIGHTS) * 100

    schedule = Schedule(len(steps), rate, weight_decay=0.1, checkpoint_every=1000)
    with keeping_change(reader, kept_change):
        train(nn.ModuleList([reader, habits]), loss_at, schedule, folder / _READER_CHECKPOINT, "Reader")
    typical = [passages.inputs(*steps[step], step) for step in range(min(_TYPICAL_BATCHES, len(steps)))]
    _export(reader, _READER_INPUTS, typical, folder / READER_FILE)
    round_lstms(reader, folder / READER_FILE)


class _Habits(nn.Module):
    """For each corpus with habits of its own, a correction to the reader's logits. It is thrown away after training."""

    def __init__(self, size: int, count: int) -> None:
        super().__init__()
        self.weight, self.bias = (
            nn.Parameter(torch.zeros(count * OUTPUTS, size)),
            nn.Parameter(torch.zeros(count * OUTPUTS)),
        )

    def forward(self, states: Tensor, habit: Tensor) -> Tensor:
        corrections = nn.functional.linear(states, self.weight, self.bias).view(len(habit), -1, OUTPUTS)
        own = corrections.gather(1, habit[:, None, None].expand(-1, 1, OUTPUTS))[:, 0]
        return own * (habit[:, None] > 0) * 0.3


def _find_anchors(scout: Scout, sample: Sample, lexicon: Lexicon) -> Indices:
    """The scout's anchors and the labelled names' tokens, clearest first."""
    places, inputs = scout_inputs(sample.encoding, lexicon)
    with torch.inference_mode():
        logits = scout(*map(torch.from_numpy, inputs.values())).numpy()
    clearness = sample.targets.in_name * 100.0
    passed = choose_anchors(sample.encoding, places, logits, _TRAINING_THRESHOLD)
    anchors = np.union1d(passed, np.flatnonzero(clearness))
    clearness[places] += logits + 50
    return anchors[np.argsort(-clearness[anchors], kind="stable")]


def _export(network: nn.Module, names: Iterable[str], batches: Sequence[list[Tensor]], path: Path) -> None:
    ranges = observe_ranges(network.eval(), lambda: [network(*batch) for batch in batches])
    ranges = {name: each for name, each in ranges.items() if name not in ("head", "likeness")}
    inputs = dict(zip(names, batches[0], strict=True))
    export_onnx(network, inputs, path, dict.fromkeys(inputs, (0,)), ranges)
