"""Names in, mentions out: each with its identity, its role and what its sentence says about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from paperlode.mentions.attachment import WEIGHTS, load_attacher
from paperlode.mentions.footnotes import read_footnotes
from paperlode.mentions.linking import Identity, load_linker
from paperlode.mentions.roles import classify_role, load_role_model, role_features
from paperlode.mentions.values import Offsets, Value, sentence_values
from paperlode.resources import Resources
from paperlode.text.document import Document

_VERSION_IN_NAME = re.compile(r"(?<=[^\W\d]) ?v?(\d[\d.]*)$")
_STUCK_DIGITS = re.compile(r"\d{1,2}(?![\w,–-])")


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    sentence: Offsets
    section_class: str
    identity: Identity
    role: str
    attributes: dict[str, str | None]  # by column


class Sentence(NamedTuple):
    offsets: Offsets
    names: list[Offsets]


class Describer:
    def __init__(self, kind: str, resources: Resources, weights: Path = WEIGHTS) -> None:
        self.kind, self.linker = kind, load_linker(kind, resources)
        self._attacher, self._roles = load_attacher(weights), load_role_model(weights)

    def describe(self, document: Document, names: Sequence[Offsets]) -> list[Mention]:
        """A mention for each name. The names are in text order and do not overlap."""
        text, identities, mentions = document.text, iter(self.linker.link(document, names)), []
        for sentence in group_by_sentence(document, names):
            section_class = document.section_class(sentence.names[0][0])
            values = sentence_values(document, sentence.offsets, sentence.names, self.kind)
            for name, attached in zip(sentence.names, self._attacher.attach(text, sentence.names, values), strict=True):
                identity = next(identities)
                features = role_features(text, sentence.offsets, name, identity.is_well_known)
                role = classify_role(self._roles, features, section_class)
                attributes = self._attributes(document, name, identity, attached)
                mentions.append(Mention(*name, sentence.offsets, section_class, identity, role, attributes))
        return mentions

    def _attributes(
        self, document: Document, name: Offsets, identity: Identity, attached: dict[str, Value]
    ) -> dict[str, str | None]:
        attributes = {attribute: value.text for attribute, value in attached.items()}
        spelling, footnotes = document.text[slice(*name)], document.once(read_footnotes)
        if marked := footnotes.marked(document.text, name[1]):
            offset, url = marked
            if not any(value.attribute == "ref_id" and value.start == offset for value in attached.values()):
                attributes = {"url": url} | {
                    key: value.text for key, value in attached.items() if value.start != offset
                }
        if "url" not in attributes:
            attributes["url"] = footnotes.named(spelling)
        if self.kind == "software" and "version" not in attributes:
            attributes["version"] = _version_in_name(document.text, name, identity)
        return attributes


def group_by_sentence(document: Document, names: Sequence[Offsets]) -> Iterator[Sentence]:
    for offsets, group in groupby(names, lambda name: document.sentence_around(*name)):
        yield Sentence(offsets, list(group))


def _version_in_name(text: str, name: Offsets, identity: Identity) -> str | None:
    """The 12 of SPM12, but not the 2 of DESeq2."""
    stuck = _STUCK_DIGITS.match(text, name[1])
    version = _VERSION_IN_NAME.search(text, name[0], stuck.end() if stuck else name[1]) if identity.entity else None
    return version[1] if version and not identity.name[-1].isdigit() else None
