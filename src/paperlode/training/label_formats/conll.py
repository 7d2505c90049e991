"""CoNLL columns: a token first, its tag last, and a blank line after each text. Tokens are read joined by spaces."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from paperlode.errors import UsageError
from paperlode.training.label_formats.readings import Reading, read_text
from paperlode.training.label_formats.tags import tagged_tokens
from paperlode.training.span_files import Example, LabelledSpan

_DOCUMENT_START = "-DOCSTART-"
_TAG = re.compile(r"(?i)([OBIMELSU])(?:[-_](\S+))?")
_AS_BIOES = str.maketrans("MLU", "IES")


class _Token(NamedTuple):
    line: int
    word: str
    prefix: str
    label: str


def write(path: Path, examples: Iterable[Example], *, bmes: bool = False) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        document = None
        for example in examples:
            if example.doc != document:
                file.write(f"{_DOCUMENT_START}\tO\n\n")
                document = example.doc
            for (start, end), tag in zip(*tagged_tokens(example, bmes=bmes), strict=True):
                file.write(f"{example.text[start:end]}\t{tag.replace(' ', '_')}\n")
            file.write("\n")


def read(path: Path) -> Iterator[Reading]:
    """Reads BIO, IOB1, and the schemes that tag a span's end: BMES, BIOES and BILOU."""
    texts = list(_texts(path))
    steps = {pair for _, tokens in texts for pair in pairwise(["O", *(token.prefix for token in tokens)])}
    tags_ends = any(prefix in "ES" for _, prefix in steps)
    is_iob1 = not tags_ends and ("O", "B") not in steps
    for document, tokens in texts:
        reading = Reading(Example(" ".join(token.word for token in tokens), doc=document))
        _add_spans(reading, tokens, path, tags_ends=tags_ends, is_iob1=is_iob1)
        yield reading


def _texts(path: Path) -> Iterator[tuple[str | None, list[_Token]]]:
    document, tokens = None, list[_Token]()
    for number, line in enumerate([*re.split(r"\r\n?|\n", read_text(path)), ""], 1):
        cells = line.split()
        if not cells or cells[0] == _DOCUMENT_START:
            if tokens:
                yield document, tokens
            document, tokens = f"{path.name}:{number}" if cells else document, []
        elif len(cells) > 1 and (tag := _TAG.fullmatch(cells[-1])):
            tokens.append(_Token(number, cells[0], tag[1].upper().translate(_AS_BIOES), tag[2] or "entity"))
        elif not line.startswith("#"):
            raise UsageError(
                f"{path}, line {number}: expected a token, a space or tab, and a tag such as O or B-dataset. "
                "Labels can be CoNLL, span JSON Lines, brat, DocBin or Label Studio JSON."
            )


def _add_spans(reading: Reading, tokens: list[_Token], path: Path, *, tags_ends: bool, is_iob1: bool) -> None:
    offset, unfinished = 0, None
    for token in [*tokens, _Token(tokens[-1].line, "", "O", "")]:
        place, end = f"{path}, line {token.line}", offset + len(token.word)
        if unfinished and token.prefix in "IE" and token.label == unfinished.label:
            unfinished.end = end
        else:
            if unfinished and tags_ends:
                reading.faults.append(f"{reading.places[-1]}: this span has no end tag.")
            if token.prefix in "IE" and not is_iob1:
                reading.faults.append(f"{place}: {token.word!r} continues a span that has not begun.")
            unfinished = None if token.prefix == "O" else LabelledSpan(offset, end, token.label)
            if unfinished:
                reading.add(unfinished, place)
        unfinished = None if token.prefix in "ES" else unfinished
        offset = end + 1
