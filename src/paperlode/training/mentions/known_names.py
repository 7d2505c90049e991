"""The names that a model has learnt from, so that it can be scored on all other names alone."""

import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from paperlode.catalogs.catalog import load_catalog
from paperlode.catalogs.entity import name_key
from paperlode.mentions.hits import CATALOG_OF_KIND
from paperlode.mentions.tagging.lexicon import LEXICON_FILE, Lexicon, Spellings
from paperlode.resources import Resources
from paperlode.text.tokens import tokenize

KNOWN_NAMES_FILE = "known_names.npy"


def write_known_names(folder: Path, names: Iterable[str], start: Path | None = None) -> None:
    """Store the names' fingerprints, with those of the model that training started from."""
    known = {*map(_fingerprint, names), *(_stored(start) if start else ())}
    np.save(folder / KNOWN_NAMES_FILE, np.array(sorted(known), np.uint32))


def load_name_test(folder: Path, resources: Resources) -> Callable[[str], bool]:
    """Whether a name is in the model's training labels, in a catalogue, or taken by its lexicon for a listed name."""
    entities = (entity for task in CATALOG_OF_KIND.values() for entity in load_catalog(task, resources))
    known = {*_stored(folder), *(_fingerprint(name) for entity in entities for name in entity.names)}
    if not (folder / LEXICON_FILE).exists():  # one of the papers' models
        return lambda name: _fingerprint(name) in known
    lexicon = Lexicon.load(folder)

    def is_known(name: str) -> bool:
        tokens = tokenize(name)
        likeness = lexicon.likeness(Spellings(tokens, np.arange(len(tokens))), np.array([0]), np.array([len(tokens)]))
        return _fingerprint(name) in known or bool(likeness.max() > 0.5)

    return is_known


def _fingerprint(name: str) -> int:
    return zlib.crc32(name_key(name).encode("utf-8", "surrogatepass"))


def _stored(folder: Path) -> list[int]:
    return list(np.load(folder / KNOWN_NAMES_FILE).tolist())
