"""Scores of the shipped model may not fall. The floors are just under the figures of docs/references.md."""

import pytest

from paperlode.training.references.evaluation import score_examples
from paperlode.training.references.glued_scores import glued_accuracy
from paperlode.training.span_files import read_examples


def examples(shared_data, name):
    return list(read_examples(shared_data / "references" / f"{name}.test.jsonl.gz"))


@pytest.mark.parametrize(
    ("name", "floor"), [("grobid", 0.885), ("cora", 0.942), ("webcs", 0.9), ("fluxcim", 0.865), ("giant", 0.96)]
)
def test_macro_f1(shared_data, name, floor):
    assert score_examples(examples(shared_data, name)).macro_f1 >= floor


@pytest.mark.parametrize("form", ["older", "newer"])
@pytest.mark.parametrize(("with_spans", "floor"), [(True, 0.98), (False, 0.97)])
def test_glued_entries(shared_data, form, with_spans, floor):
    sample = examples(shared_data, "grobid")[::4] + examples(shared_data, "giant")[::10]
    accuracy = glued_accuracy(sample, form, with_spans)
    assert accuracy.keys() == {"title", "venue", "year", "doi"}
    assert min(accuracy.values()) >= floor
