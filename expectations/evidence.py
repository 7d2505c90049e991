"""Rules that need more than a row's own columns. Each becomes a true-or-false column for the suite to check.

They are worked out while the papers are at hand, so that no text is held until a batch is validated.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from paperlode.paper import Paper
from paperlode.schemas.table import Table

Papers = Mapping[str, Paper]


class Evidence(NamedTuple):
    name: str
    claim: str
    test: Callable[[pa.Table, Papers], Any]  # gives a truth value for each row


def evidence_for(table: Table) -> Iterator[Evidence]:
    if table.name != "papers":
        yield Evidence("paper_is_known", "Every paper_id is in papers.", _paper_is_known)
    if "char_start" in table.names:
        yield Evidence("offsets_fit", "Offsets are in order and inside the text.", _offsets_fit)
    if quote := table.quote:
        yield Evidence(
            "text_matches", f"{quote} is the text at its offsets.", lambda *given: _text_matches(quote, *given)
        )
    if "ref_id" in table.names:
        yield Evidence("entry_is_known", "ref_id is null or one of the paper's entries.", _entry_is_known)
    yield from _OWN_RULES.get(table.name, ())


def with_evidence(table: Table, rows: pa.Table, papers: Papers) -> pa.Table:
    key = pc.binary_join_element_wise(
        *(pc.cast(rows[name], pa.string()) for name in table.key), "|", null_handling="replace"
    )
    for evidence in evidence_for(table):
        rows = rows.append_column(evidence.name, pc.fill_null(evidence.test(rows, papers), False))
    return rows.append_column("row_key", key)


def _truths(values: Iterable[bool]) -> pa.Array:
    return pa.array(list(values), pa.bool_())


def _paper_is_known(rows: pa.Table, papers: Papers) -> Any:
    return pc.is_in(rows["paper_id"], pa.array(papers, pa.string()))


def _offsets_fit(rows: pa.Table, papers: Papers) -> Any:
    lengths = pa.array([len(paper.text) for paper in papers.values()], pa.int64())
    length = lengths.take(pc.index_in(rows["paper_id"], pa.array(papers, pa.string())))
    start, end = rows["char_start"], rows["char_end"]
    return pc.and_(pc.and_(pc.greater_equal(start, 0), pc.less(start, end)), pc.less_equal(end, length))


def _text_matches(quote: str, rows: pa.Table, papers: Papers) -> Any:
    columns = (rows[name].to_pylist() for name in ("paper_id", "char_start", "char_end", quote))
    return _truths(
        paper in papers and papers[paper].text[start:end] == text
        for paper, start, end, text in zip(*columns, strict=True)
    )


def _entry_is_known(rows: pa.Table, papers: Papers) -> Any:
    entries = pa.array(
        [f"{paper.id}|{entry.ref_id}" for paper in papers.values() for entry in paper.entries], pa.string()
    )
    named = pc.binary_join_element_wise(rows["paper_id"], rows["ref_id"], "|")
    return pc.or_(pc.is_null(rows["ref_id"]), pc.is_in(named, entries))


def _spans_fit(rows: pa.Table, papers: Papers) -> Any:
    lists = rows["spans"].combine_chunks()
    spans, owners = pc.list_flatten(lists), pc.list_parent_indices(lists)
    start, end = spans.field("start").to_numpy(), spans.field("end").to_numpy()
    lengths = pc.utf8_length(rows["raw"]).fill_null(0).to_numpy()[owners.to_numpy()]
    faulty = owners.filter((start < 0) | (start >= end) | (end > lengths))
    return pc.invert(pc.is_in(pa.array(range(len(rows)), pa.int64()), faulty))


def _mention_is_in_sentence(rows: pa.Table, papers: Papers) -> Any:
    pairs = zip(rows["mention"].to_pylist(), rows["sentence"].to_pylist(), strict=True)
    return _truths(bool(mention and sentence) and mention in sentence for mention, sentence in pairs)


_MENTION_RULES = (Evidence("sentence_holds_mention", "sentence holds the mention.", _mention_is_in_sentence),)
_OWN_RULES = {
    "bibliography": (Evidence("spans_fit", "Every span is inside raw.", _spans_fit),),
    "dataset_mentions": _MENTION_RULES,
    "software_mentions": _MENTION_RULES,
}
