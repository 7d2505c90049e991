import pytest

from paperlode.paper import Heading
from paperlode.text.sections import classify_headings
from paperlode.training.registry import evaluate, rebuild

CLASSES = {"a": "abstract", "i": "introduction", "w": "related_work", "m": "method", "r": "result", "c": "conclusion"}


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ("Abstract|Introduction|Methods|Participants|Newts|Results|Newts|Discussion|Limitations", "aimmmrrcc"),
        ("Background|Study design|Statistical analysis|Heat reduces growth in newts|Discussion", "immrc"),
        ("Introduction|Results|Newts|Discussion|Materials and Methods|Ethics statement|Newts", "irrcmmm"),
        (
            "1 Introduction|2 Related Work|3 Our Parser|4 Experiments|4.1 Methods|Toads|4.2 Data|5 Conclusion",
            "iwmrrrrc",
        ),
        ("Methods|Data availability|Statistics|Conclusions|Ethics approval|Funding|Appendix A", "m-mc---"),
        ("Introducción|Materiales y métodos|Resultados|Conclusiones", "imrc"),
    ],
)
def test_a_heading_takes_its_class_from_its_place(headings, expected):
    found = classify_headings([Heading(text) for text in headings.split("|")])
    assert found == [CLASSES.get(letter, "other") for letter in expected]


def test_numbers_given_apart_from_the_text_count_too():
    headings = [Heading("Methods", "2"), Heading("Results", "2.1"), Heading("Results", "3")]
    assert classify_headings(headings) == ["method", "method", "result"]


def test_a_paper_without_a_body():
    assert classify_headings([]) == []
    assert classify_headings([Heading("Funding")]) == ["other"]


@pytest.mark.parametrize(
    ("name", "measure", "floor"), [("jats", "subsections", 0.91), ("parscit", "without other", 0.86)]
)
def test_score_floors(shared_data, name, measure, floor):
    assert evaluate("sections", shared_data / "sections" / f"{name}-test.jsonl.gz")[measure].micro.f1 >= floor


def test_the_recipe_makes_a_model(shared_data, tmp_path):
    pytest.importorskip("pycrfsuite")
    (tmp_path / "corpus/bench/s2orc").mkdir(parents=True)
    (tmp_path / "corpus/bench/s2orc/part-000.gz").symlink_to(shared_data / "corpus/bench/s2orc/part-000.gz")
    (tmp_path / "sections").symlink_to(shared_data / "sections")
    model = rebuild("sections", tmp_path, tmp_path / "model", tmp_path / "work")
    assert evaluate("sections", tmp_path / "sections/jats-train.jsonl.gz", model)["subsections"].micro.f1 > 0.9
