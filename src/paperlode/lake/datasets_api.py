"""The Semantic Scholar Datasets API. A file's location is s2://DATASET/RELEASE/NAME: signed URLs stay in here."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import httpx

from paperlode.errors import PaperlodeError, UsageError
from paperlode.lake.access import credential, patiently
from paperlode.lake.manifests import SourceFile

SCHEME = "s2://"
_TIMEOUT = httpx.Timeout(120, connect=20)
logging.getLogger("httpx").setLevel(logging.WARNING)  # at INFO it logs every URL, signature and all


def _is_busy(response: httpx.Response) -> bool:
    return response.status_code == HTTPStatus.TOO_MANY_REQUESTS or response.is_server_error


def _get(path: str) -> Any:
    """The API's answer, or None where it knows no such thing."""
    url = (credential("PAPERLODE_S2_API_URL") or "https://api.semanticscholar.org/datasets/v1").rstrip("/") + path
    key = credential("S2_API_KEY")

    def request() -> httpx.Response:
        try:
            response = httpx.get(url, headers={"x-api-key": key.strip()} if key else {}, timeout=_TIMEOUT)
        except httpx.TransportError as error:
            raise ConnectionError(type(error).__name__) from None  # its message can quote the key
        if _is_busy(response):
            raise ConnectionError(f"HTTP {response.status_code}")
        return response

    response = patiently(request, url, "SOURCE", seconds=120)
    if response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        problem = "refused the key in S2_API_KEY: check it" if key else "needs a key: put yours in S2_API_KEY"
        raise PaperlodeError(f"The Datasets API {problem} (HTTP {response.status_code}).")
    if response.status_code == HTTPStatus.NOT_FOUND:
        return None
    if not response.is_success:
        raise PaperlodeError(f"The Datasets API answered {url} with HTTP {response.status_code}: check the address.")
    return response.json()


def releases() -> list[str]:
    return sorted(_get("/release/") or [])


def datasets(release: str) -> list[str]:
    if (about := _get(f"/release/{release}")) is None:
        raise UsageError(f"The Datasets API has no release {release!r}: name one by its date, or use `latest`.")
    return [dataset["name"] for dataset in about["datasets"]]


def _signed_urls(dataset: str, release: str) -> dict[str, str]:
    listing = _get(f"/release/{release}/dataset/{dataset}")
    if listing is None:
        raise PaperlodeError(f"Release {release} of the Datasets API has no dataset {dataset!r}: check the name.")
    return {urlsplit(url).path.rpartition("/")[2]: url for url in listing["files"]}


def list_files(location: str) -> list[SourceFile]:
    """The files of s2://DATASET/RELEASE. A release never changes, so a file's name is its version."""
    dataset, release = location.removeprefix(SCHEME).split("/")
    return [SourceFile(f"{location}/{name}", name) for name in sorted(_signed_urls(dataset, release))]


class Download:
    """One file, from any offset."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._url: str | None = None
        self._refusals = 0  # of freshly signed URLs, in a row

    def chunks_from(self, offset: int) -> Iterator[bytes]:
        is_fresh = self._url is None
        self._url = self._url or self._sign()
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={offset}-"} if offset else {})
        try:
            with httpx.stream("GET", self._url, headers=headers, timeout=_TIMEOUT, follow_redirects=True) as response:
                if response.status_code in (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN):
                    self._url, self._refusals = None, self._refusals + 1 if is_fresh else 0
                    if self._refusals < 3:
                        raise ConnectionError("its signed URL has expired")
                if _is_busy(response):
                    raise ConnectionError(f"HTTP {response.status_code}")
                if not response.is_success:
                    raise PaperlodeError(f"Downloading {self._location} gave HTTP {response.status_code}: try later.")
                skip = 0 if response.status_code == HTTPStatus.PARTIAL_CONTENT else offset  # the range was ignored
                for chunk in response.iter_raw():
                    if len(chunk) > skip:
                        yield chunk[skip:]
                    skip = max(skip - len(chunk), 0)
        except httpx.TransportError as error:
            raise ConnectionError(type(error).__name__) from None  # its message can quote the signed URL

    def _sign(self) -> str:
        dataset, release, name = self._location.removeprefix(SCHEME).split("/")
        if (url := _signed_urls(dataset, release).get(name)) is None:
            raise PaperlodeError(f"The Datasets API no longer lists {self._location}: run again with --prune.")
        return url
