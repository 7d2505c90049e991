"""Document-level labels: a user's file that says which datasets each paper uses."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from paperlode.catalogs.entity import Entity, name_key
from paperlode.errors import UsageError
from paperlode.paper import Paper
from paperlode.spreadsheets import column_names, header_key, parse_table
from paperlode.training.label_formats.readings import read_text
from paperlode.training.span_files import read_json_lines

_COLUMNS = {
    "paper_id": ("id", "corpus_id", "doc"),
    "doi": (),
    "arxiv": ("arxiv_id",),
    "title": ("paper_title",),
    "datasets": ("dataset", "entity_id"),
}
_KEYS = ("paper_id", "doi", "arxiv", "title")
_DOI_PREFIX = re.compile(r"^(?:https?://(?:dx\.)?doi\.org/|doi: ?|arxiv: ?)")


class PaperLabels:
    def __init__(self, path: Path, entities: Sequence[Entity]) -> None:
        ids = {name_key(name): entity.id for entity in reversed(entities) for name in entity.aliases}
        ids |= {name_key(name): entity.id for entity in reversed(entities) for name in entity.base_names}
        exact = {entity.name: entity.id for entity in reversed(entities)} | {each.id: each.id for each in entities}
        self.unknown_names: set[str] = set()
        self._datasets: dict[tuple[str, str], set[str]] = defaultdict(set)
        for line, row in _rows(path):
            keys = _keys(*(row.get(column) for column in _KEYS))
            if not keys or not isinstance(cell := row.get("datasets"), str | list):
                raise UsageError(f"{path}, line {line}: a row needs `datasets`, and one of {', '.join(_KEYS)}.")
            if isinstance(cell, str):
                cell = [cell] if cell in exact else re.split("[;,|]", cell)
            for name in filter(None, (str(each).strip() for each in cell)):
                if entity := exact.get(name) or ids.get(name_key(name)):
                    for key in keys:
                        self._datasets[key].add(entity)
                else:
                    self.unknown_names.add(name)
        if not self._datasets:
            raise UsageError(f"No dataset in {path} is in the catalogue: add theirs with --catalog.")

    def of(self, paper: Paper) -> set[str]:
        """The ids of the paper's datasets: none if the file does not list it."""
        about = paper.metadata
        titles = [
            about.title,
            *(paper.text[block.start : block.end] for block in paper.blocks if block.kind == "title"),
        ]
        keys = {key for title in titles for key in _keys(paper.id, about.doi, about.arxiv, title)}
        return {entity for key in keys for entity in self._datasets.get(key, ())}


def _keys(*values: object) -> list[tuple[str, str]]:
    given = ((column, str(value or "").strip().lower()) for column, value in zip(_KEYS, values, strict=True))
    keys = ((column, name_key(text) if column == "title" else _DOI_PREFIX.sub("", text)) for column, text in given)
    return [key for key in keys if key[1]]


def _rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    if path.suffix == ".gz" or (text := read_text(path)).lstrip().startswith(("{", "[")):
        columns = column_names(_COLUMNS)
        for line, row in read_json_lines(path):
            yield line, {columns.get(header_key(key), key): value for key, value in row.items()}
    else:
        yield from parse_table(text, str(path), _COLUMNS, ["datasets"])
