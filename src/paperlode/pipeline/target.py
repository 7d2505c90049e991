"""The release that a task writes to."""

import msgspec

from paperlode.lake.lock import ensure_held
from paperlode.lake.release import Release
from paperlode.lake.store import Store


class Target(msgspec.Struct, frozen=True):
    out: str
    name: str
    claim: str  # the run's lock

    def open(self) -> Release:
        """The release, if this run still holds it. Workers can outlive a run that was killed."""
        release = Release(Store(self.out), self.name)
        ensure_held(release, self.claim)
        return release
