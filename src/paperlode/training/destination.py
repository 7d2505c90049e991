"""Where a user's model goes: a folder or a bucket, in which nothing but an earlier model for the task is replaced."""

from pathlib import Path

import msgspec

from paperlode.errors import UsageError
from paperlode.lake.store import Store
from paperlode.models.folder import SETTINGS_FILE
from paperlode.pipeline.attachments import files_in

RECORD_FILE = "training.json"
_STORES_SCRATCH = "_partial"


class Record(msgspec.Struct):
    """What `paperlode train` wrote into a folder."""

    task: str
    files: list[str]


class Destination:
    def __init__(self, location: str, task: str) -> None:
        """Fails before the training, if the model could not be written after it."""
        self._store, self._task = Store(location), task
        if self._store.is_local and Path(self._store.root).is_file():
            raise UsageError(f"{location} is a file. Give --out a new or empty folder.")
        self._store.check()
        self._earlier = self._read_record()
        if self._earlier is None and self._store.children(""):
            raise UsageError(f"{location} holds files, and no model that you trained. Give --out a new folder.")
        if self._earlier and self._earlier.task != task:
            raise UsageError(f"{location} holds your model for {self._earlier.task}. Give --out another folder.")

    @property
    def location(self) -> str:
        return self._store.location

    def _read_record(self) -> Record | None:
        try:
            return msgspec.json.decode(self._store.read(RECORD_FILE) or b"", type=Record)
        except msgspec.DecodeError:
            return None

    def publish(self, model: Path) -> None:
        """The settings file goes first and comes back last, so that a mixture of two models never loads."""
        names = sorted(file.relative_to(model).as_posix() for file in files_in(model))
        earlier = set(self._earlier.files if self._earlier else ())
        self._store.delete([SETTINGS_FILE])
        self._store.delete(earlier.intersection(self._store.files("")))
        self._store.write(RECORD_FILE, msgspec.json.encode(Record(self._task, names)))
        for name in sorted(names, key=lambda name: name == SETTINGS_FILE):
            self._store.upload(model / name, name)
        self._store.delete_folder(_STORES_SCRATCH)
