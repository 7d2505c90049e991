"""One run at a time for each release.

A run writes a claim of its own and then looks for others, so of two runs at least one sees the other. That needs no
conditional write. The holder rewrites its claim every few seconds; a claim whose process is gone, or that has stopped
changing, is removed. Tasks check that the claim still stands before they publish.
"""

import logging
import os
import random
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import psutil

from paperlode.errors import PaperlodeError
from paperlode.lake.release import Release

logger = logging.getLogger(__name__)
BEAT_SECONDS = 5.0
MISSED_BEATS = 9


class Claim(msgspec.Struct):
    host: str
    process_space: str  # within it, a process id means the same process
    pid: int
    beat: int = 0


def _process_space() -> str:
    try:  # containers can share a host name, and even a kernel
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip() + str(Path("/proc/self/ns/pid").readlink())
    except OSError:
        return socket.gethostname()


def _is_dead(claim: Claim) -> bool:
    if claim.process_space != _process_space():
        return False
    try:
        return bool(psutil.Process(claim.pid).status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


@contextmanager
def holding(release: Release) -> Iterator[str]:
    """Hold the release's lock. Yields the path of the claim, for `ensure_held`."""
    path = f"{release.folder('_locks')}/{uuid.uuid4().hex}.json"
    claim = Claim(socket.gethostname(), _process_space(), os.getpid())
    while others := _claim(release, path, claim):
        for other in others:
            _remove_if_abandoned(release, other)
        time.sleep(random.uniform(0, 0.5))  # two runs that started together must not keep meeting
    done = threading.Event()
    heart = threading.Thread(target=_beat, args=(release, path, claim, done), daemon=True)
    heart.start()
    try:
        yield path
    finally:
        done.set()
        heart.join()
        with suppress(PaperlodeError):  # the next run clears it
            release.store.delete([path])


def _claim(release: Release, path: str, claim: Claim) -> list[str]:
    """The other claims, if there are any; and then this one is taken back."""
    release.store.write(path, msgspec.json.encode(claim))
    if others := [other for other in release.store.files(release.folder("_locks")) if other != path]:
        release.store.delete([path])
    return others


def _remove_if_abandoned(release: Release, path: str) -> None:
    if (content := release.store.read(path)) is None:
        return
    claim = msgspec.json.decode(content, type=Claim)
    if not _is_dead(claim):
        logger.info("Release %s is locked. Watching whether that run is alive.", release.name)
        deadline = time.monotonic() + BEAT_SECONDS * MISSED_BEATS
        while time.monotonic() < deadline:
            time.sleep(BEAT_SECONDS / 10)
            if (now := release.store.read(path)) is None:
                return
            if now != content:
                raise PaperlodeError(
                    f"Another run (process {claim.pid} on {claim.host}) is writing release {release.name}: "
                    "wait for it to end."
                )
    release.store.delete([path])


def _beat(release: Release, path: str, claim: Claim, done: threading.Event) -> None:
    while not done.wait(BEAT_SECONDS):
        with suppress(PaperlodeError):
            if release.store.read(path) is None:
                return  # taken over while this process stood still
            claim.beat += 1
            release.store.write(path, msgspec.json.encode(claim))


def is_claimed(release: Release) -> bool:
    """Whether a run may be at work. One on another machine is not known to be dead until a new run has watched it."""
    claims = release.store.read_all(release.store.files(release.folder("_locks")))
    return any(not _is_dead(msgspec.json.decode(content, type=Claim)) for content in claims if content)


def ensure_held(release: Release, claim_path: str) -> None:
    if release.store.read(claim_path) is None:
        raise PaperlodeError(
            f"This run's lock on {release.store.location} is gone: another run has taken over, "
            "or a worker does not share the folder."
        )
