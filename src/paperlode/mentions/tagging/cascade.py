"""A model folder at work: the scout picks stretches of a paper, and the reader proposes names in them."""

from pathlib import Path
from typing import Any

import numpy as np

from paperlode.mentions.hits import Hit
from paperlode.mentions.tagging.decoding import Candidate, find_candidates
from paperlode.mentions.tagging.encoding import Encoding, Indices, encode, run_likeness
from paperlode.mentions.tagging.lexicon import INT8_STEP, Lexicon, Spellings
from paperlode.mentions.tagging.windows import choose_anchors, neighbours, windows_around
from paperlode.models.folder import open_model
from paperlode.text.document import Document

SHIPPED_MODEL = Path(__file__).parent / "weights"
MODEL_KIND = "mentions"
SCOUT_FILE, READER_FILE = "scout.onnx", "reader.onnx"
TASKS = ("datasets", "software")  # the catalogue and the model of each of KINDS go by these names


class Cascade:
    def __init__(self, path: Path) -> None:
        folder = open_model(path, MODEL_KIND)
        self.settings = folder.settings
        self._lexicon = Lexicon.load(path)
        self._scout, self._reader = folder.network(SCOUT_FILE), folder.network(READER_FILE)

    def candidates(self, document: Document, hits: list[Hit]) -> list[Candidate]:
        """Every span that has some chance of being a name. They may overlap."""
        if not len(document.tokens):
            return []
        encoding = encode(document, self._lexicon, hits)
        places, inputs = scout_inputs(encoding, self._lexicon)
        if not len(places):
            return []
        anchors = choose_anchors(encoding, places, self._scout(**inputs)[0], self.settings["scout_threshold"])
        if not len(anchors):
            return []
        chosen, opens = windows_around(encoding, anchors)
        words, word_of = np.unique(encoding.word_of[chosen], return_inverse=True)
        spellings = Spellings(document.tokens, chosen)
        (logits,) = self._reader(
            vectors=self._lexicon.vectors.take(encoding.lexicon_rows[words], 0) * INT8_STEP,
            word_ids=encoding.word_ids[words],
            word_of=word_of,
            token_ids=encoding.token_ids[chosen],
            likeness=run_likeness(self._lexicon, spellings),
            opens=opens.astype(np.float32),
        )
        return find_candidates(logits, opens, document.tokens.starts[chosen], document.tokens.ends[chosen])


def scout_inputs(encoding: Encoding, lexicon: Lexicon) -> tuple[Indices, dict[str, Any]]:
    """The tokens that the scout looks at, and its inputs."""
    places = np.flatnonzero(encoding.may_be_name)
    return places, {
        "vectors": lexicon.vectors.take(encoding.lexicon_rows, 0) * INT8_STEP,
        "word_ids": encoding.word_ids,
        "likeness": encoding.word_likeness,
        "neighbours": encoding.word_of.take(neighbours(places, len(encoding.word_of))),
        "token_ids": encoding.token_ids.take(places, 0),
    }
