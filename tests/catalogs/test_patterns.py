import pytest
import regex

from paperlode.catalogs.entity import Entity
from paperlode.catalogs.patterns import entity_pattern


def found(entity, text):
    return regex.findall(entity_pattern(entity), f"on {text} here")


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        pytest.param("CIFAR-10", ["CIFAR 10", "CIFAR10", "CIFAR - 1 0"], id="1 spaces and hyphens"),
        pytest.param("WikiTableQuestions", ["WTQ", "Wiki Table Questions"], id="2 acronyms"),
        pytest.param("DBP15K", ["DBP15k"], id="3 units"),
        pytest.param("OntoNotes 4.0", ["OntoNotes 4", "OntoNotes 4.1"], id="4 decimals"),
        pytest.param("SciREX", ["SCIREX", "scirex"], id="5 case"),
        pytest.param("Deep Soccer Captioning", ["Deep Soccer Caption"], id="6 suffixes"),
        pytest.param("MovieLens", ["MovieLen"], id="7 plurals"),
    ],
)
def test_the_papers_examples_match(name, spellings):
    for spelling in [name, *spellings]:
        assert found(Entity("x", name), spelling) == [spelling]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("SHAPES", "shapes"),
        ("SGD", "sgd"),
        ("CIFAR-10", "CIFAR-100"),
        ("MNIST", "EMNIST"),
        ("A.B", "AxB"),
        ("12", "12"),
    ],
)
def test_near_misses_do_not_match(name, text):
    assert found(Entity("x", name), text) == []


def test_listed_variants_get_patterns_and_the_longest_wins():
    entity = Entity("x", "KITTI", aliases=("Karlsruhe drives", "KITTI 2012"))
    assert found(entity, "KITTI 2012 or Karlsruhe drives") == ["KITTI 2012", "Karlsruhe drives"]
