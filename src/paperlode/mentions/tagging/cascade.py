"""A model folder at work: the scout picks stretches of a paper, the reader proposes names, the judge scores them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paperlode.mentions.hits import Hit
from paperlode.mentions.tagging.decoding import Candidates, find_candidates, sigmoid
from paperlode.mentions.tagging.edges import split_definition, tidied
from paperlode.mentions.tagging.encoding import Encoding, Indices, encode, run_likeness
from paperlode.mentions.tagging.evidence import Evidence, weigh_evidence
from paperlode.mentions.tagging.lexicon import INT8_STEP, Lexicon, Spellings
from paperlode.mentions.tagging.names import KINDS, Name
from paperlode.mentions.tagging.support import supported
from paperlode.mentions.tagging.windows import choose_anchors, neighbours, windows_around
from paperlode.models.folder import open_model
from paperlode.text.document import Document

SHIPPED_MODEL = Path(__file__).parent / "weights"
MODEL_KIND = "mentions"
SCOUT_FILE, READER_FILE = "scout.onnx", "reader.onnx"


class Cascade:
    def __init__(self, path: Path) -> None:
        folder = open_model(path, MODEL_KIND)
        self._settings = folder.settings
        self._lexicon = Lexicon.load(path)
        self._scout, self._reader = folder.network(SCOUT_FILE), folder.network(READER_FILE)

    def names(self, document: Document, hits: Sequence[Hit], lowest: float | None = None) -> list[Name]:
        """The spans that pass their kind's threshold, or else `lowest`. They may overlap."""
        if (evidence := self.evidence(document, hits)) is None:
            return []
        judge, thresholds = self._settings["judge"], self._settings["thresholds"]
        scores = sigmoid(evidence.features @ np.array(judge["weights"]) + judge["bias"]).round(4)
        rows, kinds = np.nonzero(scores >= [lowest or thresholds[kind] for kind in KINDS])
        columns = (each.tolist() for each in (evidence.starts[rows], evidence.ends[rows], kinds, scores[rows, kinds]))
        names = (Name(start, end, KINDS[kind], score) for start, end, kind, score in zip(*columns, strict=True))
        parts = (part for name in names for part in split_definition(name, document.text))
        ambiguous = {(hit.start, hit.end) for hit in hits if hit.ambiguous}
        tidy_names = [tidy for part in parts if (tidy := tidied(part, document.text, part[:2] in ambiguous))]
        return supported(tidy_names, document.text, ambiguous)

    def evidence(self, document: Document, hits: Sequence[Hit]) -> Evidence | None:
        """What is known of every span that has some chance of being a name, if there is one."""
        if not len(document.tokens):
            return None
        encoding = encode(document, self._lexicon, hits)
        found = self._read(encoding, self._anchors(encoding))
        return weigh_evidence(document, encoding, found, hits) if len(found.firsts) else None

    def _anchors(self, encoding: Encoding) -> Indices:
        places, inputs = scout_inputs(encoding, self._lexicon)
        if not len(places):
            return places
        return choose_anchors(encoding, places, self._scout(**inputs)[0], self._settings["scout_threshold"])

    def _read(self, encoding: Encoding, anchors: Indices) -> Candidates:
        if not len(anchors):
            return Candidates.none()
        chosen, opens = windows_around(encoding, anchors)
        words, word_of = np.unique(encoding.word_of[chosen], return_inverse=True)
        (logits,) = self._reader(
            vectors=self._lexicon.vectors.take(encoding.lexicon_rows[words], 0) * INT8_STEP,
            word_ids=encoding.word_ids[words],
            word_of=word_of,
            token_ids=encoding.token_ids[chosen],
            likeness=run_likeness(self._lexicon, Spellings(encoding.spelt, chosen)),
            opens=opens.astype(np.float32),
        )
        return find_candidates(logits, chosen, opens)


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
