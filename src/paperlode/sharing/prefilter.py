"""One scan of a paper for everything that is worth a closer look."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import hyperscan

from paperlode.errors import UsageError
from paperlode.sharing.repositories import Repository

Kind = Literal["name", "acronym", "context", "accession", "address", "wording", "heading"]
_ADDRESSES = ("http", "www.", "doi", "github", "gitlab", "bitbucket")
_WORDING = (
    *("available", "accessible", "accessed", "deposit", "request", "upload", "downloadable", "repositor", "archived"),
    *("be found", "be obtained", "be downloaded", "be shared", "we share", "e release", "ly release", "be released"),
    *("is released", "are released", "been released", "open source", "open-source", "posted", "avail- able"),
    *(
        "source data",
        "data sharing",
        "no new data",
        "no data",
        "data are pro",
        "data are in",
        "raw data",
        "data are con",
        "data are with",
    ),
)
_HEADINGS = ("availability", "accessibility", "sharing", "deposition", "archiving", "accession", "open practices")
_LOOK_ALIKES = {"‐": "-", "‑": "-", "–": "-", "−": "-", "\xa0": " ", "\u2009": " ", "\u202f": " ", "\n": " "}
_PATTERN_FLAGS = hyperscan.HS_FLAG_CASELESS | hyperscan.HS_FLAG_PREFILTER


class Signal(NamedTuple):
    kind: Kind
    repository: Repository | None = None
    text: str = ""


def plain(text: str) -> str:
    """The text with one kind of dash and of space, and the same offsets."""
    for character, replacement in _LOOK_ALIKES.items():
        text = text.replace(character, replacement)
    return text


class Prefilter:
    def __init__(self, repositories: Sequence[Repository]) -> None:
        by_literal: dict[bytes, list[Signal]] = defaultdict(list)
        for signal in _literal_signals(repositories):
            by_literal[_bytes(plain(signal.text)).lower()].append(signal)
        shaped = [repository for repository in repositories if repository.accession]
        self._signals = [*by_literal.values(), *([Signal("accession", each)] for each in shaped), [Signal("address")]]
        literals = hyperscan.Database()
        literals.compile(list(by_literal), list(range(len(by_literal))), flags=hyperscan.HS_FLAG_CASELESS, literal=True)
        self._databases = literals, _compile_shapes(shaped, first_id=len(by_literal))
        self._lock = threading.Lock()  # a database has one scratch space

    def scan(self, text: str) -> list[tuple[int, Signal]]:
        """Each signal in a plain text, with the offset at which it ends."""
        found: list[tuple[int, int]] = []
        data = _bytes(text)
        with self._lock:
            for database in self._databases:
                database.scan(data, lambda number, _start, end, _flags, _context: found.append((end, number)))
        return [(end, signal) for end, number in sorted(found) for signal in self._signals[number]]


def _bytes(text: str) -> bytes:
    return text.encode("latin-1", "replace")  # a byte for each character, so that offsets agree


def _literal_signals(repositories: Sequence[Repository]) -> list[Signal]:
    signals = [Signal("address", text=text) for text in _ADDRESSES]
    signals += [Signal("wording", text=text) for text in _WORDING]
    signals += [Signal("heading", text=text) for text in _HEADINGS]
    for each in repositories:
        signals += [Signal("name", each, text) for text in each.names]
        signals += [Signal("acronym", each, text) for text in each.acronyms]
        signals += [Signal("context", each, text) for text in each.context]
    return [*signals, Signal("address", text="osf.io")]


def _compile_shapes(repositories: Sequence[Repository], first_id: int) -> hyperscan.Database:
    patterns = [*(_bytes(repository.accession) for repository in repositories), rb"10\.\d{4,5} ?/"]
    database = hyperscan.Database()
    try:
        database.compile(patterns, list(range(first_id, first_id + len(patterns))), flags=_PATTERN_FLAGS)
    except hyperscan.error as error:
        if len(repositories) > 1:  # the error does not say which pattern it is about
            for repository in repositories:
                _compile_shapes([repository], first_id)
        raise UsageError(f"{repositories[0].source}: `accession` cannot be used ({error}). Simplify it.") from error
    return database
