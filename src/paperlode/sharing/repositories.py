"""The table of repositories: the built-in one, and the rows that users add."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paperlode.errors import UsageError
from paperlode.schemas.sharing import ACCESSES, SCOPES
from paperlode.spreadsheets import read_table

BUILT_IN = Path(__file__).parent / "data" / "repositories.csv"
_COLUMNS = {
    "repository": ("key", "id"),
    "names": ("name", "aliases"),
    "acronyms": ("acronym",),
    "accession": ("accessions", "pattern", "patterns", "accession_pattern", "accession_patterns"),
    "ambiguous_accession": (),
    "context": (),
    "doi_prefixes": ("doi_prefix", "doi"),
    "doi_suffix": (),
    "urls": ("url",),
    "url_id": (),
    "id_spelling": (),
    "resolver": (),
    "scope": (),
    "access": (),
    "curated": (),
}
_LISTS = ("names", "acronyms", "context", "doi_prefixes", "urls")
_PATTERNS = ("accession", "ambiguous_accession", "doi_suffix", "url_id")


@dataclass(frozen=True, eq=False)
class Repository:
    """A row of the table. docs/sharing.md explains each column."""

    key: str
    names: tuple[str, ...] = ()
    acronyms: tuple[str, ...] = ()
    accession: str = ""
    ambiguous_accession: str = ""
    context: tuple[str, ...] = ()
    doi_prefixes: tuple[str, ...] = ()
    doi_suffix: str = ""
    urls: tuple[str, ...] = ()
    url_id: str = ""
    id_spelling: str = ""
    resolver: str = ""
    scope: str = "discipline"
    access: str = "open"
    curated: bool = False
    source: str = ""  # the file and line, for messages

    def spell(self, identifier: str) -> str:
        """The accession for an identifier that was written without its prefix."""
        return self.id_spelling.replace("{}", identifier) if self.id_spelling else identifier

    def resolve(self, accession: str) -> str | None:
        if is_doi(accession):
            return f"https://doi.org/{accession}"
        return self.resolver.replace("{}", accession) or None


OTHER = Repository("other", scope="general")  # for the DOI of a dataset, when no row has its prefix


def is_doi(accession: str) -> bool:
    return accession.startswith("10.") and "/" in accession


def read_repositories(files: Sequence[Path] = ()) -> list[Repository]:
    """The users' rows, then the built-in ones. Of two rows with one key, the first stays."""
    table: dict[str, Repository] = {}
    for path in (*files, BUILT_IN):
        rows = read_table(path, _COLUMNS, ["repository"])
        if not rows:
            raise UsageError(f"{path} lists no repository. Add a row under the header.")
        for line, row in rows:
            repository = _repository(row, f"{path}, line {line}")
            if path != BUILT_IN:
                _check_patterns(repository)
            table.setdefault(repository.key, repository)
    return list(table.values())


def _repository(row: dict[str, str], source: str) -> Repository:
    key = re.sub(r"\s+", "_", row["repository"].lower())
    if not key:
        raise UsageError(f"{source}: `repository` is empty. Give a short key, such as `geo`.")
    lists: dict[str, Any] = {
        name: tuple(filter(None, map(str.strip, re.split("[;|\n]", row[name])))) for name in _LISTS
    }
    lists["urls"] = tuple(re.sub(r"^(?:\w+://)?(?:www\.)?|/$", "", url.lower()) for url in lists["urls"])
    lists["doi_prefixes"] = tuple(_doi_prefix(prefix, source) for prefix in lists["doi_prefixes"])
    patterns: dict[str, Any] = {name: row[name].removeprefix("^").removesuffix("$") for name in _PATTERNS}
    if not (any(lists.values()) or patterns["accession"]):
        raise UsageError(f"{source}: nothing would find {key!r}. Give names, an accession, doi_prefixes or urls.")
    return Repository(
        key,
        **lists,
        **patterns,
        id_spelling=_template(row["id_spelling"]),
        resolver=_template(row["resolver"]),
        scope=_choice(row, "scope", SCOPES, source),
        access=_choice(row, "access", ACCESSES, source),
        curated=_choice(row, "curated", ("no", "yes"), source) == "yes",
        source=source,
    )


def _doi_prefix(written: str, source: str) -> str:
    if not (prefix := re.search(r"10\.\d{4,5}(?:/\S+|\b)", written.lower())):
        raise UsageError(f"{source}: {written!r} is not a DOI prefix. Write it like 10.5281, in a cell of type text.")
    return prefix[0]


def _template(written: str) -> str:
    """With `{}` where the identifier goes, which is the end unless `{}`, `{name}` or `$1` says otherwise."""
    template = re.sub(r"\{\w*\}|\$1", "{}", written)
    return template if not template or "{}" in template else template + "{}"


def _choice(row: dict[str, str], column: str, choices: Sequence[str], source: str) -> str:
    value = row[column].lower() or choices[0]
    if value not in choices:
        raise UsageError(f"{source}: `{column}` is {row[column]!r}. Write {' or '.join(choices)}.")
    return value


def _check_patterns(repository: Repository) -> None:
    for column in _PATTERNS:
        if written := getattr(repository, column):
            where = f"{repository.source}: `{column}`"
            try:
                re.compile(written)
                pattern = re.compile(f"(?:{written})")  # as it will be used, where flags for the whole are an error
            except re.error as error:
                raise UsageError(f"{where} is not a regular expression ({error}). Correct {written!r}.") from error
            if pattern.match(""):
                raise UsageError(f"{where} matches empty text. Make part of {written!r} obligatory.")
            if column == "url_id" and not pattern.groups:
                raise UsageError(f"{where} has no group. Put the identifier's part of {written!r} in parentheses.")
