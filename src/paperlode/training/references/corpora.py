"""The labelled corpora as training pieces, with what each leaves unsaid kept open."""

import zlib
from pathlib import Path

from paperlode.references.encoding import LABELS
from paperlode.training.references.pieces import OUTSIDE, Piece, either, to_pieces
from paperlode.training.references.pools import is_institution, title_key
from paperlode.training.span_files import Example, read_examples

DEV_PERCENT = 3
_NO_INSTITUTIONS = {"anystyle", "anystyle_good", "excite_de", "venice", "giant", "giant_sample"}
_LOOSE_NOTES = {"anystyle", "anystyle_good", "umass", "excite_de", "venice"}
# UMass follows BibTeX's fields, where ACM is an organisation, a report has a number, and journals are often books.
_UMASS_DOUBTS = {"institution": ["institution", "publisher"], "booktitle": ["booktitle", "journal"]}


def read_split(data: Path, name: str) -> tuple[list[Example], list[Example]]:
    """A corpus's train file, cut by document into what is trained on and a dev part."""
    parts: tuple[list[Example], list[Example]] = [], []
    for example in read_examples(data / "references" / f"{name}.train.jsonl.gz"):
        parts[zlib.crc32(str(example.doc).encode()) % 100 < DEV_PERCENT].append(example)
    return parts


def held_out_titles(data: Path) -> set[str]:
    """Keys of the titles in the dev and test files, so that no other source brings those works into training."""
    files = [file for split in ("dev", "test") for file in (data / "references").glob(f"*.{split}.jsonl.gz")]
    examples = (example for file in files for example in read_examples(file))
    return {title_key(text) for example in examples for text, label in to_pieces(example) if label == "title"}


def corpus_pieces(name: str, example: Example) -> list[Piece]:
    unannotated = [] if example.labels is None else [label for label in LABELS if label not in example.labels]
    pieces = to_pieces(example, either([OUTSIDE, *unannotated]))
    return [(text, _meaning(name, text, label, example)) for text, label in pieces]


def _meaning(name: str, text: str, label: str, example: Example) -> str:
    if label == "publisher" and name in _NO_INSTITUTIONS and is_institution(text):
        is_thesis_or_report = any(span.label == "note" for span in example.spans)
        return "institution" if is_thesis_or_report else either(["institution", "publisher"])
    if name == "umass" and label == "issue" and not any(span.label == "volume" for span in example.spans):
        return either([OUTSIDE, "issue", "note"])
    if name == "umass" and label in _UMASS_DOUBTS:
        return either(_UMASS_DOUBTS[label])
    if label == "note" and name in _LOOSE_NOTES:
        return either([OUTSIDE, "note", "edition", "other_id", "series"])
    return label
