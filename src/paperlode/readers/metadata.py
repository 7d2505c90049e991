"""Files of metadata: the `papers` dataset, the 2020 metadata and CORD-19's metadata.csv."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO, TypedDict

import msgspec
import pyarrow as pa

from paperlode.errors import PaperlodeError
from paperlode.paper import Metadata
from paperlode.readers import formats, values
from paperlode.readers.parses import flat_metadata
from paperlode.readers.s2orc import external_ids
from paperlode.readers.streams import numbered_lines, open_content
from paperlode.readers.values import BadRecord, Json
from paperlode.schemas.papers import PAPERS

_TYPES = {column.name: column.type for column in PAPERS.columns}
METADATA_SCHEMA = pa.schema([(name, _TYPES[name]) for name in ("paper_id", *Metadata.__struct_fields__)])
_BATCH_ROWS = 20_000

_Row = tuple[str | None, Metadata]
_BAD_LINE: _Row = (None, Metadata())


class _UsedKeys(TypedDict, total=False):
    """The decoder skips all others, which are most of a row."""

    corpusid: Any
    externalids: Any
    s2fieldsofstudy: Any
    title: Any
    year: Any
    venue: Any
    journal: Any
    paper_id: Any
    doi: Any
    pubmed_id: Any
    pmc_id: Any
    arxiv_id: Any
    mag_field_of_study: Any


_DECODER = msgspec.json.Decoder(_UsedKeys)


def read_metadata(file: BinaryIO, name: str) -> Iterator[pa.RecordBatch]:
    """Batches of METADATA_SCHEMA in the file's order, repeats included. A bad line is a row with a null `paper_id`."""
    head, stream = open_content(file, name)
    if table := formats.CORD19_HEADER.match(head):
        stream.read(len(table["above"]))
        rows = _cord19_rows(stream, max(",;\t", key=lambda separator: table["header"].count(ord(separator))), name)
    elif formats.is_document(head):
        raise _not_metadata(name, "is a single document")
    else:
        rows = _json_rows(stream, name)
    while batch := list(islice(rows, _BATCH_ROWS)):
        ids, metadata = zip(*batch, strict=True)
        columns = [ids, *zip(*map(msgspec.structs.astuple, metadata), strict=True)]
        yield pa.record_batch(columns, schema=METADATA_SCHEMA)


def _json_rows(stream: BinaryIO, name: str) -> Iterator[_Row]:
    is_checked, is_empty = False, True
    for _, line in numbered_lines(stream):
        is_empty = False
        try:
            record = _decode(line or b"", whole=not is_checked)
        except BadRecord:
            yield _BAD_LINE
            continue
        row = (
            _papers_row(record)
            if "corpusid" in record
            else (values.string(record.get("paper_id")), flat_metadata(record))
        )
        if not is_checked and formats.reader_for(record):
            raise _not_metadata(name, "holds full text")
        is_checked = is_checked or (row[0] is not None and row[1] != Metadata())
        yield row
    if not is_checked and not is_empty:
        raise _not_metadata(name, "has no row of metadata")


def _decode(line: bytes, *, whole: bool) -> Json:
    if not whole:
        try:
            record: Any = _DECODER.decode(line)
        except (ValueError, RecursionError):
            record = {}
        if "corpusid" in record or "paper_id" in record:
            return values.mapping(record)
    return values.lower_keys(values.decode_json(line))


def _papers_row(record: Json) -> _Row:
    metadata = external_ids(record.get("externalids"))
    metadata.title = values.string(record.get("title"))
    metadata.year = values.year(record.get("year"))
    journal = values.mapping(record.get("journal"))
    metadata.venue = values.string(record.get("venue") or journal.get("name"))
    if fields := record.get("s2fieldsofstudy"):
        metadata.fields = values.fields([field.get("category") for field in values.mappings(fields)])
    return values.string(record["corpusid"]), metadata


def _cord19_rows(stream: BinaryIO, separator: str, name: str) -> Iterator[_Row]:
    """A row for each of a paper's files: those from PDF go by SHA-1, and the one from PMC by its id."""
    lines = io.TextIOWrapper(stream, "utf-8", "replace", newline="")
    reader = csv.DictReader(lines, delimiter=separator, skipinitialspace=True)
    reader.fieldnames = [column.strip().lower().replace(" ", "_") for column in reader.fieldnames or ()]
    if not {"sha", "pmcid"}.intersection(reader.fieldnames):
        raise _not_metadata(name, "has no column `sha` or `pmcid`")
    while True:
        try:
            record = next(reader, None)
        except csv.Error:
            yield _BAD_LINE
            continue
        if record is None:
            return
        metadata = flat_metadata(record | {"pmc_id": record.get("pmcid"), "year": record.get("publish_time")})
        metadata.license = values.string(record.get("license"))
        for paper_id in filter(None, [*map(str.strip, (record.get("sha") or "").split(";")), metadata.pmcid]):
            yield paper_id, metadata


def _not_metadata(name: str, fault: str) -> PaperlodeError:
    return PaperlodeError(
        f"{name} {fault}: --metadata takes `papers` shards, the 2020 metadata or CORD-19's metadata.csv."
    )
