"""Fingerprints of code: of a module, of all that it imports from this package, and of the data beside them."""

import functools
import re
from pathlib import Path

import paperlode
import paperlode.schemas
from paperlode.lake.manifests import digest
from paperlode.pipeline.attachments import files_in, hash_files

_IMPORT = re.compile(r"^\s*from (paperlode[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_LISTS_EVERYTHING = ("paperlode", "paperlode.extractors")  # through these, every module would depend on every other


def _source_of(module: str) -> Path | None:
    package = paperlode.schemas if module.startswith("paperlode.schemas") else paperlode
    path = Path(str(package.__file__)).parent.joinpath(*module.removeprefix(package.__name__).split("."))
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def _sources(module: str, found: dict[str, Path]) -> dict[str, Path]:
    if module not in found and module not in _LISTS_EVERYTHING and (source := _source_of(module)):
        found[module] = source
        for parent, names in _IMPORT.findall(source.read_text("utf-8")):
            for imported in (parent, *(f"{parent}.{name}" for name in re.findall(r"\b[a-z_]\w*", names))):
                _sources(imported, found)
    return found


@functools.cache
def _data_beside(folder: Path) -> str:
    return hash_files([*files_in(folder / "data"), *files_in(folder / "weights")], folder)


@functools.cache
def code_fingerprint(module: str) -> str:
    sources = _sources(module, {})
    folders = {source.parent for source in sources.values()} - {Path(paperlode.__file__).parent}
    code = {name: source.read_text("utf-8") for name, source in sources.items()}
    return digest(code, sorted(map(_data_beside, folders)))
