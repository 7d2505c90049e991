import json
import random

import pytest
from marked_text import describe

from paperlode.mentions.linking import load_linker
from paperlode.resources import Resources


def ids(marked, kind="software", catalog=None):
    return [mention.identity.id for mention in describe(marked, kind, catalog)]


def catalog_of(tmp_path, *entries):
    path = tmp_path / "catalog.jsonl"
    path.write_text("\n".join(map(json.dumps, entries)))
    return path


@pytest.mark.parametrize(
    ("kind", "entity_id", "spellings"),
    [
        ("software", "spss", ["SPSS 22", "IBM SPSS Statistics", "Statistical Package for the Social Sciences"]),
        ("software", "spss", ["SPSS® for Windows", "statistical package for social science", "IBM-SPSS v.25.0"]),
        ("software", "java", ["JAVA", "Java"]),
        ("software", "excel", ["MS Excel", "Excel", "Microsoft Office Excel 2016"]),
        ("software", "amos", ["AMOS 22", "AMOS"]),
        ("software", "r", ["R", "R software", "R 4.1.2", "R statistical package"]),
        ("software", "matlab", ["Matlab R2019b", "MATLAB™"]),
        ("software", "glimmerfit", ["GlimmerFit", "GLIMMER-FIT 2.1", "Glimmerfit toolbox", "GlimmerFit2"]),
        ("dataset", "cifar-10", ["CIFAR10", "Cifar - 1 0", "CIFAR-10 test set"]),
        ("dataset", "kitti", ["KITTI 2012", "KITTI odometry"]),
        ("dataset", "penn-treebank", ["Penn Tree- bank cor- pus", "English PTB", "Penn Treebank (PTB)"]),
        ("dataset", "wmt-2014", ["WMT'14", "WMT14 English-German"]),
        ("dataset", "lfw", ["Labelled Faces in the Wild", "Labeled Face in Wild"]),
        ("dataset", "fernbank", ["FernBank", "Fern-Bank v2", "the FERNBANK corpus"]),
    ],
)
def test_spellings_in_different_papers_share_an_id(kind, entity_id, spellings):
    assert [ids(f"We used {{{each}}}.", kind) for each in spellings] == [[entity_id]] * len(spellings)


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("software", ["BLAST", "BEAST", "BOAST"]),
        ("software", ["SAMtools", "SARtools"]),
        ("dataset", ["GEO", "Geo880"]),
        ("software", ["C", "C++", "C#"]),
        ("software", ["DESeq", "DESeq2"]),
        ("software", ["MATLAB", "MATLAB Optimization Toolbox"]),
        ("dataset", ["CIFAR-10", "CIFAR-100", "CIFAR"]),
        ("dataset", ["COCO", "COCO-QA"]),
        ("dataset", ["NHANES", "Northland National Health and Nutrition Examination Survey"]),
    ],
)
def test_lookalikes_stay_apart(kind, names):
    assert len(set(ids(" and ".join(f"{{{name}}}" for name in names), kind))) == len(names)


def test_initials_with_digits_reach_the_full_name(tmp_path):
    catalog = catalog_of(tmp_path, {"id": "ferns", "name": "Fern4.2M"})
    assert ids("{H3.6M} and {F4.2M}", "dataset", catalog) == ["human3-6m", "ferns"]


def test_a_papers_abbreviation_joins_its_long_form():
    text = "We use the {Tall Fern Image Archive} ({TFIA}) and the {Penn Treebank} corpus ({PT}). {TFIA} beats {PT}."
    assert ids(text, "dataset") == ["tfia", "tfia", "penn-treebank", "penn-treebank", "tfia", "penn-treebank"]


def test_a_definition_overrules_a_namesake_in_the_catalogue():
    mentions = describe("Data came from the {Adolescent Cannabis Study} ({ACS}). {ACS} began early.", "dataset")
    assert {(each.identity.id, each.identity.entity) for each in mentions} == {("adolescentcannabis", None)}


def test_a_shortened_name_follows_the_papers_fuller_one():
    assert ids("{CIFAR-10}, or {CIFAR}", "dataset") == ["cifar-10"] * 2
    assert ids("{PASCAL VOC 2007}, or {PASCAL}", "dataset") == ["pascal-voc-2007"] * 2


@pytest.mark.parametrize(
    ("sentence", "entity_id"),
    [
        ("Yeast gene annotations were taken from {SGD}.", "saccharomyces-genome-database"),
        ("We track dialogue states on {SGD}.", "sgd"),
        ("See {SGD}.", "sgd-unlisted"),
    ],
)
def test_the_sentence_decides_between_namesakes_or_nothing_does(sentence, entity_id):
    assert ids(sentence, "dataset") == [entity_id]


def test_a_long_form_is_found_in_a_description(tmp_path):
    catalog = catalog_of(
        tmp_path, {"id": "x1", "name": "TaFD", "description": "The Tall Fern Database has photographs."}
    )
    assert ids("{Tall Fern Database}", "dataset", catalog) == ["x1"]


def test_a_users_id_wins(tmp_path):
    catalog = catalog_of(tmp_path, {"id": "RRID:1", "name": "SPSS"})
    assert ids("{IBM SPSS Statistics 25}", "software", catalog) == ["RRID:1"]


def test_a_users_alias_wins_over_a_built_in_name(tmp_path):
    catalog = catalog_of(tmp_path, {"id": "ours", "name": "Our statistics server", "aliases": ["Stata"]})
    assert ids("{Stata}", "software", catalog) == ["ours"]


def test_a_stuck_digit_counts_only_where_it_makes_another_name():
    assert ids("{DESeq}2 in {R}4") == ["deseq2", "r"]


def test_candidates_are_ranked():
    candidates = load_linker("dataset", Resources()).index.candidates("Caltech birds", "bird photographs", limit=3)
    assert "cub-200-2011" in [candidate.entity.id for candidate in candidates]
    assert [each.score for each in candidates] == sorted((each.score for each in candidates), reverse=True)


@pytest.mark.parametrize("kind", ["dataset", "software"])
def test_any_name_gets_an_id(kind):
    chance = random.Random(0)
    pieces = ["the", "R", "v", "2.1", "(", ")", "+", "-", "é", "数", "dataset", "software", "IBM", " ", " ", "İ", "²"]
    names = ["".join(chance.choices(pieces, k=chance.randint(1, 5))).strip() or "-" for _ in range(300)]
    mentions = describe(" ".join(f"{{{name}}}" for name in names), kind)
    assert len(mentions) == len(names)
    assert all(mention.identity.id and mention.identity.name for mention in mentions)
