import codecs
import gzip
import io
import json
import tracemalloc

import pytest
import zstandard

from paperlode.errors import PaperlodeError
from paperlode.readers import is_paper_file, read_records, sniff

from records import json_lines, read_bytes, s2orc_record

RECORDS = [s2orc_record(number, sections={"Methods": f"We counted {number} newts."}) for number in (1, 2, 3)]
LINES = json_lines(RECORDS)
MEGABYTE = gzip.compress(b"x" * 2**20)


class Trickle:
    """A stream that cannot seek, gives a few bytes at a time, and may fail at its end."""

    def __init__(self, data, error=None):
        self._data, self._error = io.BytesIO(data), error

    def read(self, size):
        data = self._data.read(min(size, 3))
        if not data and self._error:
            raise self._error
        return data


SAVED_AS = {
    "gzip": gzip.compress(LINES),
    "gzip members": gzip.compress(LINES[:99]) + gzip.compress(b"") + gzip.compress(LINES[99:]) + bytes(9),
    "zstd frames": zstandard.compress(LINES[:99]) + zstandard.compress(LINES[99:]),
    "byte-order mark": gzip.compress(codecs.BOM_UTF8 + LINES),
    "joined files with marks": b"".join(codecs.BOM_UTF8 + line for line in LINES.splitlines(keepends=True)),
    "CRLF and blank lines": b"\r\n" + LINES.replace(b"\n", b"\r\n \r\n"),
    "no last line break": LINES.rstrip(),
    "indented list": json.dumps(RECORDS, indent=1).encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_any_way_of_saving_gives_the_same_papers(form):
    expected = [record.paper for record in read_bytes(LINES)]
    assert len(expected) == 3
    assert [record.paper for record in read_bytes(SAVED_AS[form])] == expected
    assert [record.paper for record in read_records(Trickle(SAVED_AS[form]), "input")] == expected


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"corpusid": 9, "content": ', "not valid JSON"),
        (b"<html>Bad gateway</html>", "not valid JSON"),
        (b'{"corpusid": 9, "content": {"text": "\xff"}}', "not UTF-8"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[1, 2]", "known format"),
        (b'[{"a": 1}]', "known format"),
        (b'{"corpusid": 9, "year": 2001}', "only metadata"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_a_reject_and_the_rest_is_read(line, reason):
    first, *rest = read_bytes(line + b"\n\n" + LINES)
    assert (first.line, first.paper) == (1, None)
    assert reason in first.reason
    assert [(record.line, record.paper.id) for record in rest] == [(3, "1"), (4, "2"), (5, "3")]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (gzip.compress(LINES)[:-3], "cut off"),
        (zstandard.compress(LINES)[:-3], "cut off"),
        (gzip.compress(LINES)[:-8] + bytes(8), "corrupt"),
        (gzip.compress(LINES) + b"something else entirely", "corrupt"),
        (json.dumps(RECORDS).encode()[:-9], "cut off"),
        (b"", "empty"),
        (b"PK\x03\x04...", "zip archive"),
        (b"%PDF-1.7", "GROBID"),
        (LINES.decode().encode("utf-16"), "UTF-8"),
        (json_lines([{"corpusid": 1, "title": "A", "s2fieldsofstudy": None}] * 30), "--metadata"),
        (json_lines([{"paper_id": "1", "abstract": "A", "has_pdf_parse": False}]), "--metadata"),
        (b"cord_uid,sha\n", "--metadata"),
        (MEGABYTE * 5000, "bomb"),
        (gzip.compress(b"\n" * 2**22), "bomb"),
        (zstandard.compress(bytes(2**24)) * 500, "bomb"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(data, complaint):
    with pytest.raises(PaperlodeError, match=f"^input .*{complaint}"):
        read_bytes(data)


def test_errors_of_the_stream_pass_through():
    with pytest.raises(ConnectionResetError):
        list(read_records(Trickle(gzip.compress(LINES)[:-9], ConnectionResetError()), "input"))


def test_a_record_over_the_limit_is_skipped_in_bounded_memory():
    tracemalloc.start()
    records = read_bytes(MEGABYTE * 230 + gzip.compress(b"\n" + LINES))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [record.reason for record in records] == ["the record is over 64 MB", None, None, None]
    assert peak < 220 * 2**20


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        (LINES, "lines"),
        (json_lines(RECORDS[:1]), "lines"),
        (json_lines([s2orc_record(back_matter="word " * 30_000)]), "lines"),
        (json.dumps(RECORDS[0], indent=4).replace("\n", "\r\n").encode(), "document"),
        (b'{"paper_id": "a", "metadata": {}, "body_text": []}\n', "document"),
        (codecs.BOM_UTF8 + b'<?xml version="1.0"?><article/>', "document"),
    ],
    ids=range(6),
)
def test_sniff(content, layout):
    for data in (content, gzip.compress(content), zstandard.compress(content)):
        assert sniff(data[: 2**16]) == layout


def test_files_that_are_plainly_no_papers():
    assert not any(map(is_paper_file, ["a/README.md", "LICENSE", ".DS_Store", "._a.xml", "md5sums.txt", "a.gz.sha256"]))
    assert all(map(is_paper_file, ["a/part-000.gz", "shard", "0.jsonl", "PMC1.nxml", "license-study.xml"]))
