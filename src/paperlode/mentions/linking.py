"""One identity for each name of a paper: a catalogue's entry, or else a key that other papers will share."""

import functools
import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from paperlode.catalogs.catalog import load_catalog
from paperlode.catalogs.entity import Entity, name_key
from paperlode.mentions import resemblance
from paperlode.mentions.abbreviations import abbreviation_at
from paperlode.mentions.candidates import EntityIndex
from paperlode.mentions.hits import CATALOG_OF_KIND
from paperlode.mentions.spellings import core_name, words_of
from paperlode.mentions.values import Offsets
from paperlode.resources import Resources
from paperlode.text.document import Document

_LINE_BREAK = re.compile(r"(?<=[a-z])- (?!based|style|like)(?=[a-z])")
_CANDIDATES = 5
_CONTEXT_SENTENCES = 5
_CLEAR_LEAD = 2.0  # how many times better the best entity's context must fit
_FAR_MORE_USED = 5
_LONGEST_ACRONYM = 5
_LONGEST_NAME = 200
_MOST_ENTITIES = 100  # of one paper, that its other names are compared with


class Identity(NamedTuple):
    id: str
    name: str
    entity: Entity | None = None

    @classmethod
    def of(cls, entity: Entity) -> "Identity":
        return cls(entity.id, entity.name, entity)

    @property
    def is_well_known(self) -> bool:
        return self.entity is not None and self.entity.built_in


@functools.cache
def load_linker(kind: str, resources: Resources) -> "Linker":
    return Linker(EntityIndex(load_catalog(CATALOG_OF_KIND[kind], resources), kind))


class Linker:
    def __init__(self, index: EntityIndex) -> None:
        self.index, self._kind = index, index.kind
        self._meanings = functools.lru_cache(1 << 14)(self._find_meanings)
        self._core = functools.lru_cache(1 << 14)(lambda name: core_name(name, index.kind))

    def link(self, document: Document, names: Sequence[Offsets]) -> list[Identity]:
        """The identity of each name. Spellings that differ only in case and punctuation always get the same one."""
        places: dict[str, list[Offsets]] = {}
        spellings: dict[str, str] = {}
        keys = []
        for start, end in names:
            spelling = self._spelling(document.text, start, end)
            keys.append(key := name_key(spelling) or spelling)
            spellings.setdefault(key, spelling)
            places.setdefault(key, []).append((start, end))
        definitions = self._definitions(document.text, names)
        found = {key: self._identify(spellings[key], places[key], document, definitions) for key in places}
        settled = self._follow_fuller_names(found, spellings, definitions)
        return [settled[key] for key in keys]

    def _follow_fuller_names(
        self, found: dict[str, Identity], spellings: dict[str, str], definitions: Container[str]
    ) -> dict[str, Identity]:
        """A shortened name takes the identity of the paper's one fuller name. An id keeps its first name."""
        listed = list({each.id: each.entity for each in found.values() if each.entity}.values())[:_MOST_ENTITIES]
        dated = {identity.id for key, identity in found.items() if any(map(str.isdigit, key))}
        first_of_id: dict[str, Identity] = {}
        for key, identity in found.items():
            core = self._core(spellings[key])
            if identity.entity:
                fuller = [] if identity.id in dated else _editions(identity.entity, listed)
            else:
                fuller = [] if name_key(core) in definitions else _with_longer_name(core, listed)
            settled = Identity.of(fuller[0]) if len(fuller) == 1 else identity
            found[key] = first_of_id.setdefault(settled.id, settled)
        return found

    def _spelling(self, text: str, start: int, end: int) -> str:
        """With a stuck digit where that makes a listed name, since DESeq and DESeq2 are two programs."""
        stuck = self._kind == "software" and text[end : end + 1].isdigit() and self.index.lists(text[start : end + 1])
        return _LINE_BREAK.sub("", " ".join(text[start : min(end + stuck, start + _LONGEST_NAME)].split()))

    def _definitions(self, text: str, names: Sequence[Offsets]) -> dict[str, tuple[str, str]]:
        """The short and long forms that the paper defines at its names, under the key of each."""
        definitions: dict[str, tuple[str, str]] = {}
        for each in filter(None, (abbreviation_at(text, *name) for name in names)):
            pair = self._spelling(text, *each[:2]), self._spelling(text, *each[2:])
            for form in pair:
                definitions.setdefault(name_key(self._core(form)), pair)
        return definitions

    def _identify(
        self, name: str, places: list[Offsets], document: Document, definitions: dict[str, tuple[str, str]]
    ) -> Identity:
        meanings = self._meanings(name)
        if definition := definitions.get(name_key(self._core(name))):
            short, long = definition
            meanings = self._defined_meanings(name, short, long)
            is_telling = len(short) > 3 or self._kind == "software"
            name = short if is_telling and not self._meanings(short) else long
        if entity := self._choose(meanings, name, places, document):
            return Identity.of(entity)
        core = self._core(name)
        key = name_key(core) or core
        return Identity(f"{key}-unlisted" if key in self.index.positions else key, core)

    def _defined_meanings(self, name: str, short: str, long: str) -> Sequence[Entity]:
        """The long form decides. It may also show that the catalogue's entry for the short form is a namesake."""
        own, by_long = self._meanings(name), self._meanings(long)
        if own and name_key(name) not in (name_key(short), name_key(long)) and any(map(str.isdigit, name)):
            return own  # one edition of what was defined
        if by_long:
            return [entity for entity in by_long if entity in self._meanings(short)] or by_long
        return [
            entity
            for entity in self._meanings(short)
            if not (self._may_be_namesake(short, entity) and resemblance.contradicts(long, entity, self._kind))
        ]

    def _may_be_namesake(self, short: str, entity: Entity) -> bool:
        is_acronym = self._kind == "dataset" and short.isalpha() and len(short) <= _LONGEST_ACRONYM
        return is_acronym or entity.is_ambiguous(short)

    def _find_meanings(self, name: str) -> Sequence[Entity]:
        """The entities that the name may mean in any paper."""
        if exact := self.index.exact(name):
            return exact
        core = self._core(name)
        if sum(map(str.isdigit, core)) > 1 and len(core) > 4 and (by_initials := self.index.with_initials(core)):
            return by_initials
        near = [candidate.entity for candidate in self.index.candidates(name, limit=_CANDIDATES)]
        return (
            [entity for entity in near if resemblance.is_respelling(name, entity, self._kind)]
            or [entity for entity in near if resemblance.is_spelt_out(name, entity)]
            or [entity for entity in near if self._kind == "dataset" and resemblance.is_part_of(core, entity)]
        )

    def _choose(
        self, meanings: Sequence[Entity], name: str, places: list[Offsets], document: Document
    ) -> Entity | None:
        """One of several: by its sentences, else the user's, else by far the most used. None rather than a guess."""
        if len(meanings) < 2:
            return meanings[0] if meanings else None
        sentences = [document.text[slice(*document.sentence_around(*place))] for place in places[:_CONTEXT_SENTENCES]]
        fits = self.index.context_scores(meanings, set(words_of(" ".join(sentences))) - set(words_of(name)))
        users = [entity for entity in meanings if not entity.built_in]
        if len(users) > 1 and (most_used := _leader(users, [each.papers for each in users], _FAR_MORE_USED)):
            return most_used
        if users and not any(entity.is_ambiguous(name) for entity in meanings):
            return users[0] if len(users) == 1 else _leader(meanings, fits, 1)
        return _leader(meanings, fits, _CLEAR_LEAD) or (users[0] if len(users) == 1 else None)


def _editions(entity: Entity, listed: Sequence[Entity]) -> list[Entity]:
    return [other for other in listed if resemblance.is_edition_of(other.name, entity.name)]


def _with_longer_name(short: str, listed: Sequence[Entity]) -> list[Entity]:
    return [entity for entity in listed if any(resemblance.is_short_for(short, name) for name in entity.base_names)]


def _leader(entities: Sequence[Entity], scores: Sequence[float], lead: float) -> Entity | None:
    (best, winner), (second, _), *_ = sorted(zip(scores, entities, strict=True), key=lambda pair: -pair[0])
    return winner if best > lead * second else None
