"""The records of one file. A bad record is a reject, and a bad file is an error."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple, cast

from paperlode.errors import PaperlodeError
from paperlode.paper import Paper
from paperlode.readers import formats, values
from paperlode.readers.jats import read_jats
from paperlode.readers.markup import parse_xml
from paperlode.readers.streams import RECORD_LIMIT, numbered_lines, open_content
from paperlode.readers.tei import read_tei
from paperlode.readers.values import BadRecord

_TOO_LARGE = f"the record is over {RECORD_LIMIT // 2**20} MB"
_ONLY_METADATA = "no text: the record holds only metadata"


class Record(NamedTuple):
    """A paper, or the reason why there is none."""

    line: int
    paper: Paper | None
    reason: str | None = None


def read_records(file: BinaryIO, name: str) -> Iterator[Record]:
    """Stream a raw file of any format. `name` is for messages. Errors of the stream itself pass through."""
    head, stream = open_content(file, name)
    if formats.CORD19_HEADER.match(head):
        raise _not_full_text(name)
    records: Iterable[Record]
    if not formats.is_document(head):
        records = (record for number, line in numbered_lines(stream) for record in _json_records(number, line))
    elif len(document := stream.read(RECORD_LIMIT + 1)) > RECORD_LIMIT:
        raise PaperlodeError(f"{name} is one document of over 64 MB: give its papers as JSON Lines, or one to a file.")
    elif head.lstrip().startswith(b"[") and not document.rstrip().endswith(b"]"):
        raise PaperlodeError(f"{name} is cut off before the end of its list of papers: download it again.")
    else:
        records = _xml_records(document) if head.lstrip().startswith(b"<") else _json_records(1, document)
    yield from _refuse_metadata(records, name)


def _json_records(line: int, data: bytes | None) -> Iterator[Record]:
    if data is None:
        yield Record(line, None, _TOO_LARGE)
        return
    try:
        value = values.decode_json(data)
    except BadRecord as error:
        yield Record(line, None, str(error))
        return
    is_list_of_records = isinstance(value, list) and value and isinstance(value[0], dict)
    for item in value if is_list_of_records else [value]:
        try:
            yield Record(line, _read_json(item))
        except BadRecord as error:
            yield Record(line, None, str(error))


def _read_json(value: Any) -> Paper:
    record = values.lower_keys(value)
    if reader := formats.reader_for(record):
        return reader(record)
    raise BadRecord(_ONLY_METADATA if formats.is_metadata(record) else "not a paper in any known format")


def _xml_records(data: bytes) -> Iterator[Record]:
    try:
        papers = list(parse_xml(data).iter("article", "TEI"))
    except BadRecord as error:
        yield Record(1, None, str(error))
        return
    papers = [paper for paper in papers if any(child.tag in ("front", "body", "teiHeader", "text") for child in paper)]
    if not papers:
        yield Record(1, None, "the XML is neither JATS nor TEI")
    for paper in papers:
        yield Record(cast(int, paper.sourceline), read_tei(paper) if paper.tag == "TEI" else read_jats(paper))


def _refuse_metadata(records: Iterable[Record], name: str) -> Iterator[Record]:
    """A few records without text among papers are rejects. Nothing but such records is the wrong file."""
    without_text, has_papers = 0, False
    for record in records:
        has_papers = has_papers or record.paper is not None
        without_text += record.reason == _ONLY_METADATA
        if without_text > 10 and not has_papers:
            break
        yield record
    if without_text and not has_papers:
        raise _not_full_text(name)


def _not_full_text(name: str) -> PaperlodeError:
    return PaperlodeError(
        f"{name} holds metadata, not full text: give `s2orc` shards as the source, and `papers` shards with --metadata."
    )
