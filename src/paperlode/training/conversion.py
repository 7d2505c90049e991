"""Writing labels in a format that the user chose, without replacing any that they have."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from paperlode.errors import UsageError
from paperlode.lake.access import canonical, is_local
from paperlode.training.label_formats import SUFFIXES, read_as_given, read_labels, write_labels
from paperlode.training.span_files import Example

_FORMAT_OF_SUFFIX = {suffix: name for name, suffix in SUFFIXES.items()} | {".jsonl": "jsonl", ".bio": "conll"}
_FLAT = ("conll", "bmes", "docbin")  # these cannot hold spans that overlap


def convert(source: Path, location: str, format_name: str | None, labels: Sequence[str] | None) -> int:
    """Returns the number of texts."""
    out = new_file(location)
    chosen = label_format(format_name, out)
    examples = read_labels(source, labels, whole_words=False) if labels or chosen in _FLAT else read_as_given(source)
    if labels and not any(example.spans for example in examples):
        raise UsageError(f"{source} has no span labelled {' or '.join(labels)}.")
    write_new(out, examples, chosen)
    return len(examples)


def new_file(location: str) -> Path:
    if not is_local(location):
        raise UsageError("Labels are written to the local disk. Give a path, not a URL.")
    if (path := Path(canonical(location))).exists():
        raise UsageError(f"{location} exists, and may hold someone's labels. Give a new name, or delete it.")
    return path


def label_format(name: str | None, out: Path) -> str:
    suffix = Path(out.name.lower().removesuffix(".gz")).suffix
    chosen = name.lower() if name else _FORMAT_OF_SUFFIX.get(suffix)
    if chosen not in SUFFIXES:
        raise UsageError(f"Give --format with one of {', '.join(SUFFIXES)}.")
    return str(chosen)


def write_new(out: Path, examples: Sequence[Example], format_name: str) -> None:
    """The file, or brat's folder, appears whole or not at all."""
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".paperlode-", dir=out.parent) as scratch:
            write_labels(Path(scratch, out.name), examples, format_name)
            Path(scratch, out.name).rename(out)
    except OSError as error:
        raise UsageError(f"Cannot write {out}: {error.strerror}.") from error
