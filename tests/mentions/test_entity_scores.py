"""Score floors, a little under the measured figures, on the development files."""

import pytest

from paperlode.resources import Resources
from paperlode.training.entities.evaluation import evaluate
from paperlode.training.span_files import Example, LabelledSpan, write_examples


@pytest.fixture(scope="module")
def software(shared_data):
    return evaluate("entities", shared_data / "software" / "somesci-dev.jsonl.gz", None, None)


@pytest.mark.parametrize(
    ("measure", "label", "floor"),
    [
        ("attributes, tagged names", "version", 0.85),
        ("attributes, gold names", "version", 0.94),
        ("attributes, gold names", "publisher", 0.84),
        ("attributes, gold names", "url", 0.83),
        ("attributes, gold names", "ref_id", 0.78),
        ("identity, tagged names", "same entity", 0.97),
    ],
)
def test_software_floors(software, measure, label, floor):
    assert software[measure][label].f1 >= floor


def test_role_floor(software):
    assert software["roles, gold names"].macro_f1 >= 0.76


def test_linking_floors(shared_data):
    resources = Resources((("datasets", shared_data / "catalogs" / "pwc_datasets.json.gz"),))
    file = shared_data / "datasets" / "scirex.dev.jsonl.gz"
    scores = evaluate("entities", file, None, None, resources)["linking, tagged names"]
    assert scores["detected"].recall >= 0.55
    assert scores["id"].recall >= 0.85


def test_identity_counts_only_pairs_from_different_papers(tmp_path):
    mentions = [
        ("a", "SPSS", "Q1"),
        ("a", "SPSS", "Q1"),
        ("b", "PASW", "Q1"),
        ("c", "Fernfit", "Q1"),
        ("d", "SPSS", "Q2"),
    ]
    file = tmp_path / "gold.jsonl"
    write_examples(
        file,
        [Example(name, [LabelledSpan(0, len(name), "software", {"entity": id})], doc) for doc, name, id in mentions],
    )
    counts = evaluate("entities", file, None, None)["identity, gold names"]["same entity"]
    assert (counts.right, counts.predicted, counts.gold) == (2, 5, 5)
