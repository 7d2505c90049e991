"""What a URL or DOI points to: a record in a repository, a repository's site, or a host of code."""

import re
from collections.abc import Sequence

from paperlode.sharing.passages import Hit
from paperlode.sharing.repositories import OTHER, Repository, is_doi
from paperlode.text.urls import Address

_CODE_HOSTS = re.compile(
    r"//[^/]*(?:github|gitlab|bitbucket|sourceforge|code\.google|r-project\.org|pypi|bioconductor)"
)
_HOST_AND_PATH = re.compile(r"\w+://([^/?#:]*)(.*)")
_VENUE = re.compile(r"(?<=[a-z0-9])[A-Z][a-z]{2,}.*|(?<=\d{3})10\.\d{4,5}/.*")
# Prefixes below 10.4000 are nearly all publishers', and these are the large publishers and preprint servers above it.
_FIRST_DATA_PREFIX = 4000
_PUBLISHERS = frozenset(
    """4049 4081 4103 4137 4161 4172 4236 4269 5114 5194 5334 5812 5858 7150 7326 7554 7717 7759 12688 13039 13140
    14309 15252 15585 17504 18129 18632 18637 18653 20944 21037 21105 21203 21769 22541 26434 26508 31219 31234 31235
    32614 36227 48550""".split()  # noqa: SIM905
)


def is_code_host(address: Address) -> bool:
    return bool(_CODE_HOSTS.search(address.url.lower()))


class AddressBook:
    def __init__(self, repositories: Sequence[Repository]) -> None:
        self._by_prefix: dict[str, list[tuple[str, Repository]]] = {}
        self._by_host: dict[str, list[tuple[str, Repository]]] = {}
        for repository in repositories:
            for prefix in repository.doi_prefixes:
                self._by_prefix.setdefault(prefix.partition("/")[0], []).append((prefix, repository))
            for url in repository.urls:
                host, slash, path = url.partition("/")
                self._by_host.setdefault(host, []).append((slash + path, repository))

    def has_prefix(self, prefix: str) -> bool:
        return prefix in self._by_prefix

    def hit(self, address: Address) -> Hit | None:
        """The address as a hit, if it is a known repository's."""
        if address.doi and (repository := self._registrant(address.doi.lower())):
            accession = _trim_doi(address.doi, repository)
            return Hit(address.start, address.end, repository, accession, "doi") if accession else None
        if repository := self._owner(address.url):
            accession = _id_in(address.url, repository)
            return Hit(address.start, address.end, repository, accession, "url")
        return None

    def _registrant(self, doi: str) -> Repository | None:
        rows = self._by_prefix.get(doi.partition("/")[0], [])
        return next((repository for prefix, repository in rows if doi.startswith(prefix)), None)

    def _owner(self, url: str) -> Repository | None:
        if not (parts := _HOST_AND_PATH.match(url.lower())):
            return None
        labels = parts[1].split(".")
        for host in (".".join(labels[first:]) for first in range(min(len(labels), 5))):
            if rows := [row for row in self._by_host.get(host, []) if parts[2].startswith(row[0])]:
                return max(rows, key=lambda row: len(row[0]))[1]
        return None


def unlisted_doi(address: Address) -> Hit | None:
    """The address as a hit in a repository that the table lacks, unless a publisher of articles registered it."""
    registrant = address.doi[3:].partition("/")[0] if address.doi else "0"
    if int(registrant) < _FIRST_DATA_PREFIX or registrant in _PUBLISHERS or not address.doi:
        return None
    return Hit(address.start, address.end, OTHER, _trim_doi(address.doi, OTHER), "doi")


def _id_in(url: str, repository: Repository) -> str | None:
    if not repository.url_id or not (found := re.search(repository.url_id, url, re.I)):
        return None
    identifier = found[1] or ""
    if repository.ambiguous_accession and re.fullmatch(repository.ambiguous_accession, identifier.upper()):
        identifier = identifier.upper()
    accession = repository.spell(identifier)
    return accession.lower() if is_doi(accession) else accession or None


def _trim_doi(doi: str, repository: Repository) -> str | None:
    """In lower case, without what stuck to its end. None if it does not have the shape of the repository's DOIs."""
    prefix, _, suffix = doi.partition("/")
    suffix = _VENUE.sub("", suffix).lower().rstrip(".,;")
    if repository.doi_suffix:
        shaped = re.match(repository.doi_suffix, suffix, re.I)
        return f"{prefix}/{shaped[0]}" if shaped else None
    return f"{prefix}/{suffix}"
