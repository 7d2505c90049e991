"""Fine-tuning the tagger on a user's names, while it rehearses its own findings in other text."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from paperlode.api import read
from paperlode.mentions.tagging.cascade import Cascade
from paperlode.mentions.tagging.lexicon import LEXICON_FILE
from paperlode.models.folder import SETTINGS_FILE
from paperlode.resources import Resources
from paperlode.training.loop import Schedule
from paperlode.training.mentions import fitting
from paperlode.training.mentions.corpora import Corpus, LabelledPaper, join_rows
from paperlode.training.mentions.self_training import with_guesses
from paperlode.training.rehearsal import DEMO_SHARD
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example

EPOCHS, LEARNING_RATE, KEPT_CHANGE = 12, 1.5e-3, 0.6
SCOUT_STEPS, SCOUT_RATE = 100, 1e-3
_REHEARSED = Corpus("demo", {})


def fine_tune(kind: str, examples: Sequence[Example], base: Path, out: Path, settings: ModelSettings) -> None:
    """The old model's findings label the demo papers, and the other kind of name in the user's text."""
    scout, reader, lexicon = fitting.load_networks(base)
    teacher, own = Cascade(base), Corpus("own", {kind: 1.0})
    papers = [(own, paper) for paper in join_rows(examples)]
    papers += [(_REHEARSED, LabelledPaper(paper, [])) for paper in read(DEMO_SHARD)]
    samples = [
        fitting.make_sample(with_guesses(paper, corpus, teacher), corpus, lexicon, Resources())
        for corpus, paper in papers
    ]
    for name in (SETTINGS_FILE, LEXICON_FILE):
        shutil.copyfile(base / name, out / name)
    fitting.fit_scout(scout, samples, lexicon, Schedule(SCOUT_STEPS, SCOUT_RATE, seed=settings.seed), out)
    fitting.fit_reader(reader, scout, samples, lexicon, settings.epochs or EPOCHS, LEARNING_RATE, out, KEPT_CHANGE)
    for checkpoint in out.glob("*.pt"):
        checkpoint.unlink()
