import gzip
import itertools
import json
import random
import shutil

import numpy as np
import pytest
import torch

import paperlode
from paperlode.errors import UsageError
from paperlode.models.bilstm import viterbi
from paperlode.models.sequences import Row, add_spans, passages
from paperlode.paper import Entry, Paper
from paperlode.pipeline.fingerprints import _sources
from paperlode.training import architectures
from paperlode.training.architectures.batches import IGNORED
from paperlode.training.architectures.bilstm import crf_loss
from paperlode.training.architectures.tags import as_rows, tagged_sequences
from paperlode.training.architectures.vectors import read_vectors
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example, LabelledSpan

TEXT = "We ran on time. Results for QUUX-9 follow.\n\nThen Blip Corp was loaded. We ran on time."


def quick(arch, request, **more):
    if arch == "encoder":
        more = {"encoder": request.getfixturevalue("tiny_encoder"), "learning_rate": 0.01, "steps": 60} | more
    elif arch != "crf":
        more = {"width": 16, "learning_rate": 0.05, "steps": 40} | more
    return ModelSettings(arch=arch, **more)


def found_names(folder, task="datasets", text=TEXT):
    tables = paperlode.extract(text, only=task, models={task: folder})
    return tables[f"{task.removesuffix('s')}_mentions"]["mention"].to_list()


@pytest.mark.parametrize("arch", architectures.ARCHITECTURES)
@pytest.mark.parametrize(("task", "label"), [("datasets", "dataset"), ("software", "software")])
def test_names_are_learnt_and_found_by_the_pipeline(arch, task, label, mentions, request, tmp_path):
    architectures.train(task, mentions(label), tmp_path, quick(arch, request))
    assert found_names(tmp_path, task) == ["QUUX-9", "Blip Corp"]
    assert not {".bin", ".pt", ".pkl"} & {file.suffix for file in tmp_path.iterdir()}


@pytest.mark.parametrize("arch", architectures.ARCHITECTURES)
def test_references_are_learnt_and_parsed_by_the_pipeline(arch, references, request, tmp_path):
    architectures.train("references", references, tmp_path, quick(arch, request))
    paper = Paper("p", "Lind, C (1993). On tides.", entries=[Entry("b0", 0, 25, "printed")])
    [row] = paperlode.extract(paper, only="references", models={"references": tmp_path})["bibliography"].to_dicts()
    assert (row["authors"][0]["family"], row["year"], row["title"]) == ("Lind", 1993, "On tides")
    assert [row["spans"] for row in paperlode.parse_references(["", " "], model=tmp_path)] == [[], []]


@pytest.mark.parametrize("unit", ["section", "window"])
def test_long_input_is_read_in_windows(unit, mentions, request, tmp_path):
    settings = quick("encoder", request, unit=unit, max_length=32, steps=100)
    architectures.train("datasets", mentions("dataset"), tmp_path, settings)
    assert found_names(tmp_path, text=" ".join(["Results for VELT follow. We ran on time."] * 30)) == ["VELT"] * 30


def test_every_word_starts_in_some_window(tiny_encoder):
    from transformers import AutoTokenizer

    from paperlode.training.architectures.encoder import cut_windows

    tokenizer, rng = AutoTokenizer.from_pretrained(tiny_encoder), random.Random(0)
    words = ["x" + "y" * rng.choice([0, 0, 3, 40]) for _ in range(200)]
    windows = cut_windows(tokenizer, [words], 16)
    assert {word for window in windows for word in window.words} == set(range(200))
    assert {each.pieces[first] for each in windows for first in each.firsts} == {tokenizer.convert_tokens_to_ids("x")}


@pytest.fixture(scope="module")
def crf(mentions, tmp_path_factory):
    return architectures.train(
        "datasets", mentions("dataset"), tmp_path_factory.mktemp("crf"), ModelSettings(arch="crf")
    )


def test_the_other_kind_of_name_stays_with_the_shipped_model(crf):
    text = f"{TEXT}\n\nWe ran on time and did the statistical analyses in the software SPSS."
    usual = paperlode.extract(text, only="software")["software_mentions"]["mention"].to_list()
    tables = paperlode.extract(text, only="datasets,software", models={"datasets": crf})
    assert "SPSS" in usual
    assert "SPSS" in [*tables["software_mentions"]["mention"], *tables["dataset_mentions"]["mention"]]


def test_a_model_for_another_task_is_refused(crf):
    with pytest.raises(UsageError, match="finds dataset names"):
        found_names(crf, "software")


def test_a_cut_off_crf_is_refused(crf, tmp_path):
    file = shutil.copytree(crf, tmp_path / "copy") / "model.crfsuite"
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(UsageError, match="size has changed"):
        found_names(file.parent)


def test_parts_of_speech_are_features(mentions, tmp_path, monkeypatch):
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("attribute_ruler").add([[{"IS_LOWER": False}]], {"TAG": "NNP"})
    monkeypatch.setattr(spacy.util, "get_installed_models", lambda: ["ruled"])
    monkeypatch.setattr(spacy, "load", lambda name, exclude: pipeline)
    architectures.train("datasets", mentions("dataset"), tmp_path, ModelSettings(arch="crf", spacy="ruled"))
    assert b"c0=NNP" in (tmp_path / "model.crfsuite").read_bytes()
    assert found_names(tmp_path) == ["QUUX-9", "Blip Corp"]


VECTOR_FILES = {
    "glove.txt": b"ran 1 2\nnew 3 4\n. . 5 6\n",
    "saved.txt": b"\xef\xbb\xbfran\t1\t2\r\n\r\nnew\t3\t4\r\n",
    "word2vec.vec": b"2 2\nran 1 2 \nnew 3 4 \n",
    "word2vec.bin.gz": gzip.compress(b"2 2\nran %b\nnew %b" % tuple(np.float32(v).tobytes() for v in ([1, 2], [3, 4]))),
}


@pytest.mark.parametrize("name", VECTOR_FILES)
def test_vectors_are_read(name, tmp_path):
    (tmp_path / name).write_bytes(VECTOR_FILES[name])
    vectors = read_vectors(tmp_path / name, {"new"}, first=1)
    assert {word: vector.tolist() for word, vector in vectors.items()} == {"ran": [1, 2], "new": [3, 4]}


@pytest.mark.parametrize("content", [b"", b"just some words\n", b"a 1 2 3\nb 1\n"])
def test_a_file_without_vectors_is_refused(content, tmp_path):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(UsageError, match=r"vectors\.txt"):
        read_vectors(tmp_path / "vectors.txt", (), first=5)


def test_a_bilstm_starts_from_the_vectors(mentions, tmp_path):
    from paperlode.training.architectures.bilstm import Network
    from paperlode.training.export import load_weights

    (tmp_path / "glove.txt").write_bytes(VECTOR_FILES["glove.txt"])
    settings = ModelSettings(arch="bilstm", vectors=str(tmp_path / "glove.txt"), width=8, steps=2)
    architectures.train("datasets", mentions("dataset"), tmp_path, settings)
    vocabulary = json.loads((tmp_path / "model.json").read_text())["vocabulary"]
    load_weights(network := Network(len(vocabulary), 3, 2, 8, 1), tmp_path / "network.onnx")
    assert network.embedding.weight[vocabulary.index("new")].tolist() == [3, 4]


def test_the_crf_layer_agrees_with_trying_every_path():
    torch.manual_seed(0)
    scores, transitions = torch.randn(1, 4, 3), torch.randn(3, 3)
    paths = list(itertools.product(range(3), repeat=4))
    totals = torch.stack([scores[0, range(4), path].sum() + transitions[path[:-1], path[1:]].sum() for path in paths])
    assert tuple(viterbi(scores.numpy(), transitions.numpy())[0]) == paths[totals.argmax()]
    loss = crf_loss(
        torch.cat([scores, torch.randn(1, 2, 3)], 1), transitions, torch.tensor([[*paths[7], IGNORED, IGNORED]])
    )
    assert 4 * loss.item() == pytest.approx(-totals.log_softmax(0)[7].item())


@pytest.mark.parametrize("unit", ["row", "section", "window"])
@pytest.mark.parametrize("mark_starts", [True, False])
def test_spans_survive_tagging(unit, mark_starts):
    rng, examples = random.Random(0), []
    for _ in range(100):
        text, spans = "", []
        for _ in range(rng.randrange(6)):
            words = " ".join(rng.choices(["é", "Ab", "12", "-", "😀", "x9"], k=rng.randrange(1, 4)))
            spans += [LabelledSpan(len(text), len(text) + len(words), rng.choice("ab"))] * rng.randrange(2)
            text += words + rng.choice([" ", "\n ", ","])
        examples.append(Example(text, spans, rng.choice([None, 1, 1, 2]), rng.choice("st")))
    found = [[] for _ in examples]
    sequences = tagged_sequences(examples, "ab", unit, mark_starts=mark_starts)
    for passage, (words, tags) in zip(passages(as_rows(examples), unit), sequences, strict=True):
        add_spans(found, passage, (tags, [1.0] * len(words)))
    assert [[LabelledSpan(*span[:3]) for span in spans] for spans in found] == [each.spans for each in examples]


def test_units_join_and_part_rows():
    rows = [Row("One more. Two", 1, "a"), Row("Three", 1, "a"), Row("Four", 1, "b"), Row("\ud800", 2, "b")]
    sizes = {unit: [len(each.words) for each in passages(rows, unit)] for unit in ("sentence", "section", "window")}
    assert sizes == {"sentence": [3, 1, 1, 1, 1], "section": [5, 1, 1], "window": [6, 1]}
    assert passages(rows, "row")[-1].words == ["?"]


@pytest.mark.parametrize(
    ("task", "settings", "message"),
    [
        ("datasets", {"arch": "tree"}, "Choose from crf"),
        ("datasets", {"arch": "crf", "vectors": "glove.txt"}, "--vectors does not go with --arch crf"),
        ("datasets", {"arch": "crf", "spacy": "absent"}, "not installed"),
        ("datasets", {"arch": "bilstm", "epochs": 0}, "--epochs must be above zero"),
        ("datasets", {"arch": "encoder", "unit": "page"}, "no unit 'page'"),
        ("references", {"arch": "encoder", "unit": "window"}, "leave out --unit"),
        ("software", {"arch": "crf"}, "no span is labelled software"),
    ],
)
def test_wrong_settings_are_refused(task, settings, message, mentions, tmp_path):
    with pytest.raises(UsageError, match=message):
        architectures.train(task, mentions("dataset"), tmp_path, ModelSettings(**settings))


def test_an_encoder_with_pickled_weights_is_refused(tiny_encoder, mentions, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "pickled", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save({}, folder / "pytorch_model.bin")
    with pytest.raises(UsageError, match="safetensors"):
        architectures.train(
            "datasets", mentions("dataset"), tmp_path, ModelSettings(arch="encoder", encoder=str(folder))
        )


@pytest.mark.parametrize("extractor", ["datasets", "software", "references"])
def test_no_fingerprint_depends_on_training_code(extractor):
    modules = _sources(f"paperlode.{extractor}.extractor", {})
    assert "paperlode.models.span_tagger" in modules
    assert not [module for module in modules if module.startswith("paperlode.training")]
