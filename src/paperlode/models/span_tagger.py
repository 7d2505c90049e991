"""The papers' architectures at work: a model folder whose settings name an `arch`, from texts to labelled spans."""

import importlib
from collections.abc import Callable, Sequence

from paperlode.errors import UsageError
from paperlode.models.folder import SETTINGS_FILE, ModelFolder
from paperlode.models.sequences import Found, Row, Tagged, add_spans, passages

WordTagger = Callable[[Sequence[Sequence[str]]], list[Tagged]]
# By name, so that neither the start nor the fingerprint of an ordinary run depends on them.
_WORD_TAGGERS = {
    "crf": ("paperlode.models.crf", "Crf"),
    "bilstm": ("paperlode.models.bilstm", "BiLstm"),
    "bilstm-crf": ("paperlode.models.bilstm", "BiLstm"),
    "encoder": ("paperlode.training.architectures.encoder", "Encoder"),
}
ARCHITECTURES = tuple(_WORD_TAGGERS)


def is_span_tagger(folder: ModelFolder) -> bool:
    return folder.settings.get("arch") in ARCHITECTURES


class SpanTagger:
    def __init__(self, folder: ModelFolder, tag_words: WordTagger | None = None) -> None:
        try:
            self.labels: list[str] = folder.settings["labels"]
            self._unit = folder.settings["unit"]
            self._tag_words = tag_words or _load_word_tagger(folder)
        except KeyError as error:
            raise UsageError(f"{folder.path / SETTINGS_FILE} lacks {error}. Copy or train the model again.") from error

    def __call__(self, rows: Sequence[Row]) -> list[list[Found]]:
        """Each row's spans, in order and not overlapping."""
        found: list[list[Found]] = [[] for _ in rows]
        parts = passages(rows, self._unit)
        for passage, tagged in zip(parts, self._tag_words([part.words for part in parts]), strict=True):
            add_spans(found, passage, tagged)
        return found


def _load_word_tagger(folder: ModelFolder) -> WordTagger:
    module, name = _WORD_TAGGERS[folder.settings["arch"]]
    try:
        tagger: WordTagger = getattr(importlib.import_module(module), name)(folder)
    except ModuleNotFoundError as error:
        raise UsageError(f'{folder.path} needs {error.name}. In your clone, run: pip install ".[train]"') from error
    return tagger
