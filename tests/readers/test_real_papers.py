"""The readers on real records, which are not part of the project."""

import gzip
import json
import re
from collections import Counter

import msgspec
import pytest

import paperlode
from paperlode.readers import read_records

from records import blocks_of, paper_of

NATIVE = {"s2orc": 3, "s2orc_v2": 1, "s2orc_2020/pdf_parses": 2, "s2orc_2020_joined": 2, "s2orc_2019": 3}
DOCUMENTS = {"doc2json": 3, "cord19": 3, "jats": 60, "tei": 60}


def papers_in(folder):
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            yield from (record.paper for record in read_records(file, path.name))


@pytest.mark.parametrize(("folder", "count"), (NATIVE | DOCUMENTS).items())
def test_every_native_record_is_a_paper_with_its_own_id(shared_data, folder, count):
    papers = list(papers_in(shared_data / "corpus" / folder))
    assert len({paper.id for paper in papers}) == count
    assert all(blocks_of(paper, "paragraph") for paper in papers)
    assert any(paper.entries and paper.citations for paper in papers)


def test_hardly_a_glued_heading_is_left_uncut(shared_data):
    glued = re.compile(r"(?:Acknowledge?ments?|vailability|[sS]tatement|nterests?|ontributions?|Funding)(?=[A-Z][a-z])")
    kinds = Counter(
        next((block.kind for block in paper.blocks if block.start < match.end() <= block.end), None)
        for paper in papers_in(shared_data / "corpus/s2orc_rebuilt/s2orc")
        for match in glued.finditer(paper.text)
    )
    del kinds[None]  # among keywords or references
    assert kinds["heading"] > max(300, 0.97 * kinds.total())


def test_recovered_citations_agree_with_the_marked_ones(shared_data):
    counts = Counter()
    with gzip.open(shared_data / "corpus/bench/s2orc/part-010.gz") as lines:
        for record in map(json.loads, lines):
            marked, annotations = paper_of(record).citations, record["content"]["annotations"]
            annotations |= dict.fromkeys(("bibref", "bibauthor", "bibauthorlastname"))
            paper = paper_of(record)
            counts["marked"] += len(marked)
            counts["found"] += sum(any(a < m.end and m.start < b for a, b, _ in paper.citations) for m in marked)
            for start, end, ref_id in paper.citations:
                ref_ids = {m.ref_id for m in marked if start < m.end and m.start < end}
                counts.update(recovered=1, real=bool(ref_ids))
                is_range = re.search(r"\d ?[–−-] ?\d", paper.text[start:end])  # whose inner numbers are not marked
                if ref_id and any(ref_ids) and not is_range:
                    counts.update(linked=1, right=ref_id in ref_ids)
    pairs = (("found", "marked"), ("real", "recovered"), ("right", "linked"))
    recall, precision, right_links = (counts[part] / counts[whole] for part, whole in pairs)
    print(f"recall {recall:.3f}, precision {precision:.3f}, right links {right_links:.3f}")
    assert (recall > 0.78, precision > 0.92, right_links > 0.99) == (True, True, True)


@pytest.fixture(scope="module")
def layouts(shared_data):
    """The same 150 papers as `s2orc`, `s2orc_v2` and 2020 parses."""
    corpus = shared_data / "corpus"
    v2, parses = (
        {p.id: p for p in papers_in(corpus / each)} for each in ("bench_v2/s2orc_v2", "bench_2020/pdf_parses")
    )
    s2orc = [paper for paper in papers_in(corpus / "bench/s2orc") if paper.id in v2]
    assert len(s2orc) == 150
    return s2orc, [v2[paper.id] for paper in s2orc], [parses[paper.id] for paper in s2orc]


def test_three_layouts_give_the_same_blocks(layouts):
    triples = list(zip(*layouts, strict=True))
    for s2orc, v2, parse in triples:
        assert blocks_of(s2orc, "paragraph") == blocks_of(v2, "paragraph")
        assert blocks_of(s2orc, "abstract") == blocks_of(parse, "abstract")
        assert set(blocks_of(s2orc, "back_matter")) >= set(blocks_of(v2, "back_matter"))  # which has no footnotes
    # One paper's source has a formula's encoded picture for a paragraph, which the layouts cut differently.
    assert sum(blocks_of(s2orc, "paragraph") != blocks_of(parse, "paragraph") for s2orc, _, parse in triples) <= 1


FINDINGS = {
    "dataset_mentions": ("mention", "entity_id"),
    "software_mentions": ("mention", "entity_id"),
    "sharing_statements": ("sentence", "subject", "availability"),
}


def findings_in_paragraphs(papers):
    tables, by_id = paperlode.extract(papers, only=["datasets", "software", "sharing"]), {p.id: p for p in papers}
    return Counter(
        (table, row["paper_id"], row["char_start"] - block.start, *(row[column] for column in columns))
        for table, columns in FINDINGS.items()
        for row in tables[table].iter_rows(named=True)
        for block in by_id[row["paper_id"]].blocks
        if block.kind == "paragraph" and block.start <= row["char_start"] < block.end
    )


def test_three_layouts_give_the_same_findings_in_the_text_that_they_share(layouts):
    def shared_part(paper):
        return msgspec.structs.replace(paper, blocks=[block for block in paper.blocks if block.kind == "paragraph"])

    s2orc, v2, parses = (findings_in_paragraphs(list(map(shared_part, papers))) for papers in layouts)
    assert s2orc.total() > 500
    assert s2orc == v2 == parses
