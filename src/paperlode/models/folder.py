"""A model folder: `model.json`, and ONNX networks beside it. Loading one runs no code from it."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paperlode.errors import UsageError

FORMAT = 1
SETTINGS_FILE, NETWORK_FILE = "model.json", "network.onnx"


class Network:
    """An ONNX network on one thread. Call it with its inputs by name; it returns the list of its outputs."""

    def __init__(self, path: Path) -> None:
        import onnxruntime  # slow to import, and not every model has a network

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise UsageError(f"{path} is not a readable ONNX network ({error}). Copy or train it again.") from error

    def __call__(self, **inputs: Any) -> list[Any]:
        outputs: list[Any] = self._session.run(None, inputs)
        return outputs


@dataclass(frozen=True, eq=False)
class ModelFolder:
    path: Path
    settings: dict[str, Any]

    def network(self, name: str = NETWORK_FILE) -> Network:
        return Network(self.path / name)


@functools.cache
def open_model(path: Path, kind: str) -> ModelFolder:
    """Read the folder's settings, and check that it holds a model of this kind in a format that we know."""
    file = path / SETTINGS_FILE
    try:
        settings = json.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path} is not a model folder: cannot read {SETTINGS_FILE} ({error.strerror}).") from error
    except ValueError as error:
        raise UsageError(f"{file} is not valid JSON ({error}). Copy or train the model again.") from error
    if not isinstance(settings, dict) or settings.get("format") != FORMAT:
        raise UsageError(f"{file} is not in model format {FORMAT}. Train the model again with this version.")
    if settings.get("kind") != kind:
        raise UsageError(f"{path} holds a model for {settings.get('kind')}, but one for {kind} is needed.")
    return ModelFolder(path, settings)


def write_settings(path: Path, kind: str, settings: dict[str, Any]) -> None:
    path.mkdir(parents=True, exist_ok=True)
    text = json.dumps({**settings, "format": FORMAT, "kind": kind}, indent=1, ensure_ascii=False)
    (path / SETTINGS_FILE).write_text(text + "\n", "utf-8")
    open_model.cache_clear()
