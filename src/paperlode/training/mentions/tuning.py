"""Training a tagger further on other labelled papers."""

from collections.abc import Collection, Sequence
from itertools import chain
from pathlib import Path

from paperlode.errors import UsageError
from paperlode.mentions.tagging.cascade import MODEL_KIND, Cascade
from paperlode.models.folder import open_model, write_settings
from paperlode.resources import Resources
from paperlode.training.loop import Schedule
from paperlode.training.mentions import fitting
from paperlode.training.mentions.corpora import Corpus, LabelledPaper
from paperlode.training.mentions.known_names import write_known_names
from paperlode.training.mentions.self_training import with_guesses

_SCOUT = Schedule(150, learning_rate=2e-3)
_READER_RATE = 1e-3


def fine_tune(
    papers: Sequence[LabelledPaper], kinds: Collection[str], start: Path, out: Path, epochs: int = 10
) -> None:
    """`kinds` are labelled in full. For the other kind, the starting model's own findings keep it from forgetting."""
    scout, reader, lexicon = fitting.load_networks(start)
    corpus, teacher = Corpus("", dict.fromkeys(kinds, 1)), Cascade(start)
    guessed = (with_guesses(each, corpus, teacher) for each in papers if each.paper.text.strip())
    samples = [fitting.make_sample(each, corpus, lexicon, Resources()) for each in guessed]
    if not any((sample.targets.in_name & sample.encoding.may_be_name).any() for sample in samples):
        raise UsageError(f"There is no name to learn from. Label some spans as {' or '.join(kinds)}.")
    lexicon.save(out)
    fitting.fit_scout(scout, samples, lexicon, _SCOUT, out)
    fitting.fit_reader(reader, scout, samples, lexicon, epochs, _READER_RATE, out)
    for checkpoint in fitting.CHECKPOINTS:
        (out / checkpoint).unlink()
    write_known_names(out, chain.from_iterable(map(fitting.names_in, papers)), start)
    write_settings(out, MODEL_KIND, open_model(start, MODEL_KIND).settings)
