import json
import random
from itertools import pairwise

import polars as pl
import pytest

from paperlode.catalogs.catalog import load_catalog
from paperlode.catalogs.entity import Entity
from paperlode.corpus.dmdd.evaluation import score_weak_labels
from paperlode.corpus.dmdd.labelling import Labeller
from paperlode.corpus.dmdd.paper_labels import PaperLabels
from paperlode.corpus.dmdd.sequences import cut
from paperlode.corpus.dmdd.statistics import diversity
from paperlode.errors import UsageError
from paperlode.paper import Block, Heading, Metadata, Paper
from paperlode.resources import Resources
from paperlode.training.label_formats import read_labels
from paperlode.training.label_formats.tags import token_offsets
from paperlode.training.span_files import read_examples

ENTITIES = [
    Entity("cifar-10", "CIFAR-10"),
    Entity("multiwoz", "MultiWOZ"),
    Entity("sgd", "SGD", "Schema-Guided Dialogue", ambiguous=("SGD",)),
    Entity("tide", "Tide Gauge Archive Nine"),
]
LABELLER = Labeller(ENTITIES)
FILLER = "Nothing is named here. "


def paper_of(*paragraphs):
    blocks, start = [], 0
    for index, paragraph in enumerate(paragraphs):
        blocks.append(Block(start, start + len(paragraph), "paragraph", index))
        start += len(paragraph) + 1
    headings = [Heading(f"Part {index}") for index in range(len(paragraphs))]
    return Paper("1", "\n".join([*paragraphs, "[1] The CIFAR-10 report."]), blocks, headings)


def mentions(labelled):
    return [(labelled.text[span.start : span.end], span.extra["stage"]) for span in labelled.spans]


def test_the_second_stage_labels_only_sentences_that_name_one_of_the_papers_datasets():
    paper = paper_of("We optimise with SGD. We test on MultiWOZ and SGD.", "Others use CIFAR10.")
    labelled = LABELLER.label(paper, ["multiwoz"])
    assert mentions(labelled) == [("MultiWOZ", 1), ("SGD", 2)]
    assert labelled.spans[1].start == paper.text.rindex("SGD")


def test_without_labels_a_papers_datasets_are_those_that_it_names_unambiguously():
    assert mentions(LABELLER.label(paper_of("We optimise with SGD. We use CIFAR 10."))) == [("CIFAR 10", 1)]
    defined = paper_of("Schema-Guided Dialogue is large.", "SGD has many domains.")
    assert mentions(LABELLER.label(defined)) == [("Schema-Guided Dialogue", 1), ("SGD", 1)]


def test_a_plain_name_needs_a_word_about_data_once_in_the_paper():
    labeller = Labeller([Entity("tromsdal", "Tromsdal")])
    assert not labeller.label(paper_of("We drove to Tromsdal. The dataset is small.")).spans
    assert len(labeller.label(paper_of("We use the Tromsdal dataset.", "Tromsdal is small.")).spans) == 2


def test_negatives_come_in_the_chosen_share_and_hold_no_plain_name():
    labelled = LABELLER.label(paper_of("We use MultiWOZ. " * 8, "Others use CIFAR-10. " * 30, FILLER * 5), ["multiwoz"])
    examples = cut(labelled, "sentence", 0.2, random.Random(0))
    assert [example.text for example in examples] == ["We use MultiWOZ."] * 8 + [FILLER.strip()] * 2
    assert [example.section for example in cut(labelled, "section", 1, random.Random(0))] == ["Part 0", "Part 2"]


@pytest.mark.parametrize("seed", range(5))
def test_windows_overlap_and_never_split_a_mention(seed):
    words = random.Random(seed).choices(["Tide Gauge Archive Nine", "and", "CIFAR-10/100"], k=900)
    labelled = LABELLER.label(paper_of(" ".join(words)))
    windows = cut(labelled, "window", 1, random.Random(0))
    assert all(508 <= len(token_offsets(window.text, window.spans)) <= 512 for window in windows[:-1])
    for window, following in pairwise(windows):
        step = following.extra["start"] - window.extra["start"]
        assert 26 <= sum(start >= step for start, _ in token_offsets(window.text, window.spans)) <= 29
    assert {value for window in windows for value, _ in mentions(window)} == {"Tide Gauge Archive Nine", "CIFAR-10"}
    starts = {window.extra["start"] + span.start for window in windows for span in window.spans}
    assert starts == {span.start for span in labelled.spans}


@pytest.mark.parametrize(
    "content",
    [
        '{"title": "On  TIDES!", "datasets": ["CIFAR10", "Schema-Guided Dialogue", "Unheard"]}\n',
        '{"corpusid": 7, "datasets": ["cifar-10", "sgd", "Unheard"]}\n',
        '\ufeffMy papers\r\n\r\nDOI;Datasets\r\nhttps://doi.org/10.1/A;"CIFAR-10, SGD"\r\n10.1/a;Unheard\r\n',
    ],
)
def test_document_labels_find_papers_by_id_doi_or_title(tmp_path, content):
    (tmp_path / "labels").write_text(content, "utf-8")
    labels = PaperLabels(tmp_path / "labels", ENTITIES)
    assert labels.of(Paper("7", "", metadata=Metadata(doi="10.1/a", title="On tides"))) == {"cifar-10", "sgd"}
    assert labels.of(Paper("8", "")) == set()
    assert labels.unknown_names == {"Unheard"}


def test_a_label_without_a_paper_is_refused(tmp_path):
    (tmp_path / "labels.csv").write_text("title,datasets\nOn tides,SGD\n,SGD\n")
    with pytest.raises(UsageError, match="line 3"):
        PaperLabels(tmp_path / "labels.csv", ENTITIES)


def test_diversity():
    shares = diversity({"iris", "CIFAR-10", "Atomic Visual Actions", "YUP++"})
    assert shares == {"long": 0.25, "letters_and_punctuation": 0.75, "all_lower": 0.25}


def test_weak_labels_hold_their_scores(shared_data):
    gold = read_examples(shared_data / "datasets/gsap.dev.jsonl.gz")
    counts = score_weak_labels(gold, load_catalog("datasets", Resources()))
    assert counts.precision > 0.81
    assert counts.recall > 0.6


def s2orc_line(number, text):
    annotations = {"paragraph": json.dumps([{"start": 0, "end": len(text)}])}
    return json.dumps({"corpusid": number, "content": {"text": text, "annotations": annotations}}) + "\n"


def test_the_flow_splits_by_paper_and_keeps_zero_shot_datasets_out_of_training(cli, prefect_api, tmp_path):
    (tmp_path / "catalog.csv").write_text("id,name\nlagoon,LagoonSet-9\n")
    texts = ["We train on CIFAR-10. " * 4 + FILLER * 3] * 20 + ["We use LagoonSet 9 and CIFAR-10.", FILLER]
    lines = [s2orc_line(number, text) for number, text in enumerate(texts, 1)]
    (tmp_path / "a.jsonl").write_text("".join(lines[:10]))
    (tmp_path / "b.jsonl").write_text("".join(lines[10:]) + "{broken\n")
    options = "--out corpus --catalog catalog.csv --format parquet,conll,docbin,jsonl --workers 1"
    done = cli("corpus", "dmdd", "a.jsonl", "b.jsonl", *options.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr

    summary, corpus = json.loads(done.stdout), tmp_path / "corpus"
    train, test = (pl.read_parquet(corpus / f"parquet/{split}/*.parquet") for split in ("train", "test"))
    counts = {"train": train["doc"].n_unique(), "test": test["doc"].n_unique()}
    assert summary["papers"] == {"labelled": 21, "no_mention": 1, "rejected": 1, **counts}
    assert set(train["doc"]).isdisjoint(test["doc"])
    assert summary["sequences"]["train"] == {"positive": 4 * counts["train"], "negative": counts["train"]}
    assert summary["zero_shot_entities"] == ["lagoon"]
    assert test.filter(doc="21")["tags"][0].to_list()[:5] == ["O", "O", "B-dataset", "I-dataset", "O"]
    for name in ("conll", "docbin", "jsonl"):
        [example] = read_labels(*(corpus / name / "zero_shot").iterdir())
        assert [example.text[span.start : span.end] for span in example.spans] == ["LagoonSet 9", "CIFAR-10"]
    papers = pl.read_parquet(corpus / "papers/test/*.parquet").filter(doc="21")
    assert papers["datasets"][0].to_list() == ["cifar-10", "lagoon"]
