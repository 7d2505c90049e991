"""Catalogue files: the Papers with Code dump, or a user's CSV, JSON or JSON Lines, gzipped or not."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from paperlode.catalogs.entity import Entity, name_key
from paperlode.errors import UsageError
from paperlode.spreadsheets import column_names, header_key, parse_table

NAME_LIMIT = 500
_COLUMNS = {
    "id": ("identifier", "entity id", "dataset id", "software id"),
    "name": ("entity name", "dataset name", "software name"),
    "full_name": ("long name",),
    "aliases": ("alias", "variants", "synonyms", "other names"),
    "ambiguous": (),
    "url": ("link", "website"),
    "description": (),
    "num_papers": (),
}
_COLUMN_NAMES = column_names(_COLUMNS)
_PAPERS_WITH_CODE = re.compile(r"https?://[^/]*paperswithcode\.com/dataset/([^/]+)/?")
_STARTS_AS_JSON = re.compile(r'\s*(\{|\[\s*[{\]])|(.*\n){1,5}\{"')
_NAME_SEPARATORS = re.compile(r"[|;\n]")


def read_catalog(path: Path, *, built_in: bool = False) -> list[Entity]:
    """The file's entries, in order. Rows that share an id are one entry with all their names."""
    entities: dict[str, Entity] = {}
    for place, record in _records(path):
        entity = _entity(record, f"{path}, {place}", built_in)
        entities[entity.id] = with_names_of(entities[entity.id], entity) if entity.id in entities else entity
    if not entities:
        raise UsageError(f"{path} has no entries. Add a row with a name, or leave this catalogue out.")
    return list(entities.values())


def with_names_of(entity: Entity, other: Entity) -> Entity:
    added = tuple(name for name in other.names if name not in entity.names)
    return msgspec.structs.replace(entity, aliases=entity.aliases + added, ambiguous=entity.ambiguous + other.ambiguous)


def _records(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    text = _read_text(path)
    if not _STARTS_AS_JSON.match(text):
        yield from ((f"line {line}", row) for line, row in parse_table(text, str(path), _COLUMNS, ["name"]))
        return
    for place, record in _json_values(text, path):
        if not isinstance(record, dict):
            raise UsageError(f'{path}, {place}: expected an object such as {{"id": "mnist", "name": "MNIST"}}.')
        yield place, {_COLUMN_NAMES.get(header_key(key), ""): value for key, value in record.items()}


def _read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        return (gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8", or as JSON Lines.') from error
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"Cannot read the catalogue {path}: {getattr(error, 'strerror', None) or error}.") from error


def _json_values(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    """The items of an array, or of objects that follow one another."""
    decoder, visible, position, line = json.JSONDecoder(), re.compile(r"\S"), 0, 1
    while first := visible.search(text, position):
        line += text.count("\n", position, first.start())
        try:
            value, position = decoder.raw_decode(text, first.start())
        except json.JSONDecodeError as error:
            raise UsageError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
        except RecursionError as error:
            raise UsageError(f"{path}, line {line}: the JSON is nested too deeply to be a catalogue.") from error
        if isinstance(value, list):
            yield from ((f"entry {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value
        line += text.count("\n", first.start(), position)


def _entity(record: Mapping[str, Any], place: str, built_in: bool) -> Entity:
    name, full_name, url, identifier, description, papers = (
        _text(record.get(column), place) for column in ("name", "full_name", "url", "id", "description", "num_papers")
    )
    if not name:
        raise UsageError(f"{place}: the entry has no name. Give it one, or remove it.")
    dumped = _PAPERS_WITH_CODE.fullmatch(url) if not identifier else None
    identifier = identifier or (dumped[1] if dumped else name_key(name) or name)
    aliases = tuple(alias for alias in _names(record.get("aliases"), place) if alias not in (name, full_name))
    if max(map(len, (name, full_name, *aliases))) > NAME_LIMIT:
        raise UsageError(f"{place}: a name is over {NAME_LIMIT} characters long. Separate aliases with '|' or ';'.")
    ambiguous = _names(record.get("ambiguous"), place)
    count = int(papers) if papers.isdecimal() else 0
    return Entity(identifier, name, full_name, aliases, ambiguous, url, description, count, built_in, bool(dumped))


def _text(value: Any, place: str) -> str:
    if isinstance(value, list | dict):
        raise UsageError(f"{place}: expected text, but found {json.dumps(value)[:60]}.")
    return "" if value is None else " ".join(str(value).replace("\0", " ").split())


def _names(value: Any, place: str) -> tuple[str, ...]:
    """A list, or a cell of names separated by bars, semicolons or lines; by commas where it has none of those."""
    if not value:
        return ()
    if not isinstance(value, list):
        cell = value if isinstance(value, str) else _text(value, place)
        value = _NAME_SEPARATORS.split(cell) if _NAME_SEPARATORS.search(cell) else cell.split(",")
    return tuple(dict.fromkeys(name for item in value if (name := _text(item, place))))
