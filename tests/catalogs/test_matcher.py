import random

import regex

from paperlode.catalogs.catalog import load_catalog
from paperlode.catalogs.entity import Entity
from paperlode.catalogs.files import read_catalog
from paperlode.catalogs.matcher import Matcher, longest_matches
from paperlode.catalogs.patterns import entity_pattern
from paperlode.resources import Resources

PIECES = [
    "Net",
    "net",
    "SHAPES",
    "Captioning",
    "Boxes",
    "ImageNet",
    "3",
    "15",
    "4.0",
    "K",
    "d",
    "é",
    "+",
    "(",
    "A",
    "İ",
]
JOINTS = ["", "", " ", "-", " - ", "_", "\n", ". ", ", "]


def respell(name, chance):
    name = chance.choice([str, str, str, str.lower, str.upper])(name)
    for old, new in [(" ", "-"), ("-", ""), ("s", ""), ("ing", ""), (".0", ""), ("K", "k"), ("1", "1 "), ("e", "")]:
        name = name.replace(old, new) if chance.random() < 0.15 else name
    return name


def assert_same_as_each_pattern_alone(entities, chance):
    names = [name for entity in entities for name in entity.names]
    text = "".join(respell(chance.choice(names), chance) + chance.choice(JOINTS) for _ in range(500))
    alone = {(*match.span(), each.id) for each in entities for match in regex.finditer(entity_pattern(each), text)}
    together = [(match.start, match.end, match.entity.id) for match in Matcher(entities).find(text)]
    assert len(alone) > 50
    assert sorted(together) == sorted(alone)


def test_one_pass_equals_each_pattern_on_awkward_names():
    for seed in range(4):
        chance = random.Random(seed)
        parts = [chance.choices(PIECES, k=chance.randint(1, 4)) for _ in range(60)]
        names = [chance.choice(JOINTS[:6]).join(each) for each in parts]
        assert_same_as_each_pattern_alone([Entity(str(id), name) for id, name in enumerate(names)], chance)


def test_one_pass_equals_each_pattern_on_the_built_in_catalogue():
    chance = random.Random(0)
    assert_same_as_each_pattern_alone(chance.sample(load_catalog("datasets", Resources()), 150), chance)


def test_one_pass_equals_each_pattern_on_papers_with_code(shared_data):
    chance = random.Random(0)
    entities = read_catalog(shared_data / "catalogs" / "pwc_datasets.json.gz")
    assert_same_as_each_pattern_alone(chance.sample(entities, 150), chance)


def test_words_short_names_and_made_up_acronyms_are_ambiguous():
    entities = [
        Entity("a", "Origin"),
        Entity("b", "R"),
        Entity("c", "Tall Fern Survey"),
        Entity("d", "Cora", ambiguous=("Cora",)),
    ]
    text = "Origin, R, TFS, Cora and the Tall Fern Survey"
    assert [match.ambiguous for match in Matcher(entities).find(text)] == [True, True, True, True, False]


def test_the_longest_of_overlapping_matches_is_kept():
    matcher = Matcher([Entity("mnist", "MNIST"), Entity("fashion", "Fashion-MNIST")])
    assert [match.entity.id for match in longest_matches(matcher.find("Fashion-MNIST, MNIST"))] == ["fashion", "mnist"]


def test_an_empty_catalogue_or_text_has_no_matches():
    assert Matcher([]).find("MNIST") == []
    assert Matcher([Entity("mnist", "MNIST")]).find("") == []
