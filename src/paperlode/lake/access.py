"""Reaching a location: its file system, its credentials, and what its errors mean."""

import errno
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal, TypeVar

import fsspec
import tenacity

from paperlode.errors import PaperlodeError, UsageError

Role = Literal["SOURCE", "DEST"]
T = TypeVar("T")

PATIENCE_SECONDS = 600  # how long a store may be down before work on it fails
_secrets: ContextVar[Mapping[str, str] | None] = ContextVar("secrets", default=None)
_CREDENTIALS_IN_URL = re.compile(
    r"://[^/@:]*:(?!\d+/)[^@]*@|(?:https?|s3)://[^/@]+@|://.*[?&][\w-]*(?:signature|sig|token|key|credential)[\w-]*=",
    re.I,
)
_S3_KEYS = {"key": "AWS_ACCESS_KEY_ID", "secret": "AWS_SECRET_ACCESS_KEY", "token": "AWS_SESSION_TOKEN"}


class StorageError(PaperlodeError):
    """A store failed. It says nothing about the data in it."""


@contextmanager
def using_secrets(secrets: Mapping[str, str]) -> Iterator[None]:
    """Let these values stand before the environment's, in this thread alone: workers outlive a run."""
    token = _secrets.set(secrets)
    try:
        yield
    finally:
        _secrets.reset(token)


def credential(name: str) -> str | None:
    return (_secrets.get() or {}).get(name) or os.environ.get(name) or None


def is_local(location: str) -> bool:
    return "://" not in location or location.startswith(("file://", "local://"))


def local_path(location: str) -> Path:
    return Path(location.split("://", 1)[-1]).expanduser()


def refuse_credentials(location: str) -> None:
    if _CREDENTIALS_IN_URL.search(location):
        raise UsageError(
            "A location holds a password or signature, which would end up in logs and manifests: "
            "put credentials in the environment, or use s2://DATASET for the Datasets API."
        )


def canonical(location: str) -> str:
    """One spelling for each place, whatever the working directory."""
    refuse_credentials(location)
    if is_local(location):
        return local_path(location).resolve().as_posix()
    return location.rstrip("/")


def _s3_options(role: Role) -> dict[str, Any]:
    own = f"PAPERLODE_{role}_"
    # Keys go together: one store's key must never be sent with another's secret or token.
    prefix = own if credential(own + "AWS_ACCESS_KEY_ID") or credential(own + "AWS_PROFILE") else ""
    options: dict[str, Any] = {option: credential(prefix + name) for option, name in _S3_KEYS.items()}
    region = credential(own + "AWS_REGION") or credential("AWS_REGION")
    return options | {
        "profile": credential(own + "AWS_PROFILE"),
        "endpoint_url": next(
            filter(None, map(credential, (own + "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"))), None
        ),
        "client_kwargs": {"region_name": region} if region else {},
        "config_kwargs": {"retries": {"max_attempts": 1}},  # `patiently` does the retrying
        "use_listings_cache": False,  # with it, another process's new file does not exist
    }


def filesystem(location: str, role: Role) -> tuple[fsspec.AbstractFileSystem, str]:
    """The file system of a location, and the path within it."""
    options = _s3_options(role) if location.startswith(("s3://", "s3a://")) else {}
    try:
        fs, path = fsspec.url_to_fs(location, **options)
    except (ValueError, ImportError) as error:
        raise UsageError(f"Cannot open {location}: {error}.") from error
    return fs, path


def _is_from(error: BaseException, *packages: str) -> bool:
    return type(error).__module__.partition(".")[0] in packages


def is_transient(error: BaseException) -> bool:
    """Whether the same request may succeed later."""
    answer = getattr(error.__cause__, "response", None) or getattr(error, "response", None)
    if isinstance(answer, dict):  # s3fs keeps botocore's error as the cause
        status = answer.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        return bool(status in (408, 429) or (status >= 500 and status not in (501, 507)))
    if _is_from(error, "botocore", "aiobotocore"):
        return any(
            word in type(error).__name__ for word in ("Connect", "Timeout", "HTTPClient", "Incomplete", "Stream")
        )
    if _is_from(error, "aiohttp"):
        return int(getattr(error, "status", 500)) >= 500
    return isinstance(error, ConnectionError | TimeoutError)


def _remedy(error: BaseException, role: Role) -> str:
    if "Credentials" in type(error).__name__ or "Profile" in type(error).__name__:
        return f"set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or the same after PAPERLODE_{role}_"
    if isinstance(error, PermissionError):
        return "check the credentials and what they allow"
    if isinstance(error, FileNotFoundError):
        return "check the name, and that the folder or bucket exists"
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "free some space and run again"
    return "check the address and that the service is up" if is_transient(error) else "check the location"


@contextmanager
def explaining(location: str, role: Role) -> Iterator[None]:
    """Turn whatever a store raises into one sentence."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, OSError) and not _is_from(error, "botocore", "aiobotocore", "aiohttp"):
            raise
        cause = str(getattr(error, "strerror", None) or error).rstrip(".").partition("\n")[0]
        raise StorageError(f"Cannot use {location} ({cause}): {_remedy(error, role)}.") from error


def patiently(action: Callable[[], T], location: str, role: Role, seconds: float = PATIENCE_SECONDS) -> T:
    """Do something that is safe to repeat, waiting out a store that is down."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(is_transient),
        wait=tenacity.wait_exponential(0.5, max=30) + tenacity.wait_random(0, 0.5),
        stop=tenacity.stop_after_delay(seconds),
        reraise=True,
    )
    with explaining(location, role):
        return retrying(action)
