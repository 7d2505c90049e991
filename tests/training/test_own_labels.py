import json
import logging
import sys
from pathlib import Path
from random import Random

import pytest

from paperlode.errors import UsageError
from paperlode.training.destination import Destination
from paperlode.training.label_formats import write_labels
from paperlode.training.own_labels import train
from paperlode.training.registry import evaluate, load_task
from paperlode.training.settings import TrainSettings
from paperlode.training.span_files import Example, LabelledSpan, write_examples
from paperlode.training.splits import folds, hold_back

from runs import record, run, table, write_shard

ORDINARY = "Dahl, K. and Berg, P. (1998). Salt roads of the north. Journal of Trade History, 12(3), 45-67."


def labelled(*pieces, doc=None):
    """Each piece is plain text, or a pair of text and label."""
    example = Example("", doc=doc)
    for piece in pieces:
        text, label = (piece, None) if isinstance(piece, str) else piece
        if label:
            example.spans.append(LabelledSpan(len(example.text), len(example.text) + len(text), label))
        example.text += text
    return example


def odd_reference(number):
    """A style that the shipped model has never met."""
    random = Random(number)
    title = " ".join(random.sample(["salt", "roads", "winter", "trade", "harbour", "maps", "old", "grain"], 3))
    author, journal = random.choice(["dahl", "berg", "lund"]), random.choice(["nordica", "baltica", "hansa"])
    fields = {"pages": str(random.randint(10, 99)), "journal": journal, "TITLE": title, "author": author}
    return labelled(*(piece for label, text in fields.items() for piece in ((text, label), " ~ ")), doc=number // 2)


def statements(path):
    towns = [f"{a}{b}{c}ton" for a in "BDFG" for b in "aeiou" for c in "lmn"]
    path.write_text(
        "text,label\n" + "".join(f"The data rest with the steward of {town}.,on request\n" for town in towns)
    )
    return str(path)


def settings(folder, task="references", data="labels", **more):
    return TrainSettings(task=task, data=str(folder / data), out=str(folder / "model"), **more)


def test_the_reference_parser_learns_a_style_and_keeps_the_others(tmp_path, cli):
    write_labels(tmp_path / "labels", map(odd_reference, range(60)), "label-studio")
    outcome = train(settings(tmp_path, epochs=24))
    assert (outcome.trained_on, outcome.held_back) == (48, 12)
    assert outcome.before["fields"].micro.f1 + 0.2 < outcome.after["fields"].micro.f1
    assert evaluate("references", tmp_path / "labels", Path(outcome.location))["fields"].micro.f1 > 0.8
    assert {file.suffix for file in Path(outcome.location).iterdir()} == {".json", ".onnx", ".npy"}

    parsed = cli("parse", "--model", f"references={outcome.location}", input=f"{ORDINARY}\n{odd_reference(99).text}")
    old, new = map(json.loads, parsed.stdout.splitlines())
    assert (old["title"], old["year"], old["pages"]) == ("Salt roads of the north", 1998, "45-67")
    assert new["journal"] in ("nordica", "baltica", "hansa")

    shard = write_shard(tmp_path / "part.gz", [1])
    run(shard, tmp_path / "lake", only="references", models=[f"references={outcome.location}"])
    assert table(tmp_path / "lake", "bibliography")["title"].to_list() == ["An invented study of things"]


def test_the_tagger_learns_names_and_a_run_uses_it(tmp_path):
    left, right = " The counts were then put into ", " and the plots were drawn."
    names = [f"{first}{last}" for first in ("blen", "tor", "vask", "gru", "plim") for last in ("dop", "vik", "nar")]
    rows = [labelled(left, (name, "software"), right) for name in names]
    write_labels(tmp_path / "labels", rows, "brat")
    outcome = train(settings(tmp_path, "software"))
    assert outcome.before["names"].micro.f1 < outcome.after["names"].micro.f1
    assert evaluate("software", tmp_path / "labels", Path(outcome.location))["names"].micro.f1 > 0.8
    assert {file.suffix for file in Path(outcome.location).iterdir()} == {".json", ".onnx", ".npy", ".npz"}

    shard, lake = write_shard(tmp_path / "part.gz", [record(1, f"{left}blendop{right}")]), tmp_path / "lake"
    run(shard, lake, only="software")
    assert table(lake, "software_mentions")["mention"].to_list() == ["SPSS"]
    run(shard, lake, only="software", models=[f"software={outcome.location}"])
    assert table(lake, "software_mentions")["mention"].to_list() == ["SPSS", "blendop"]


def test_the_command_prints_before_and_after(tmp_path, cli):
    result = cli("train", "sharing", "--data", statements(tmp_path / "mine.csv"), "--out", tmp_path / "model")
    assert result.returncode == 0
    assert "F1 before" in result.stdout
    assert "1.000 after" in result.stderr
    assert f"--model sharing={tmp_path / 'model'}" in result.stderr


def test_the_flow_trains_into_a_bucket(tmp_path, s3_bucket):
    from paperlode.flows.train import train as flow

    data, out = statements(tmp_path / "mine.csv"), f"{s3_bucket}/model"
    assert flow.fn(task="sharing", data=data, out=out) == out
    again = train(TrainSettings(task="sharing", data=data, out=str(tmp_path / "next"), base=out))
    assert again.before["availability"].micro.f1 == 1


def model_with(folder, *names):
    folder.mkdir()
    for name in ("model.json", *names):
        (folder / name).write_text(folder.name)
    return folder


def test_a_new_model_replaces_only_the_files_of_the_old_one(tmp_path):
    out = tmp_path / "out"
    Destination(str(out), "sharing").publish(model_with(tmp_path / "first", "old.bin"))
    (out / "notes.txt").write_text("mine")
    Destination(str(out), "sharing").publish(model_with(tmp_path / "second", "new.bin"))
    assert sorted(file.name for file in out.iterdir()) == ["model.json", "new.bin", "notes.txt", "training.json"]
    assert (out / "model.json").read_text() == "second"
    with pytest.raises(UsageError, match="your model for sharing"):
        Destination(str(out), "references")


@pytest.mark.parametrize("name", ["thesis.tex", "model.json", "training.json"])
def test_a_folder_of_other_files_is_refused(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(UsageError, match="no model that you trained"):
        Destination(str(tmp_path), "sharing")
    with pytest.raises(UsageError, match="is a file"):
        Destination(str(tmp_path / name), "sharing")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "sections"}, "no task 'sections'"),
        ({"task": "datasets"}, "no span labelled dataset, only TITLE, author"),
        ({"data": "missing"}, "does not exist"),
        ({"hold_back": 20}, "share from 0"),
        ({"epochs": 0}, "1 or more"),
        ({"vectors": "glove.txt"}, "--vectors does nothing"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, options, cause):
    write_examples(tmp_path / "labels", map(odd_reference, range(5)))
    with pytest.raises(UsageError, match=cause):
        train(settings(tmp_path, **options))
    assert not (tmp_path / "model").exists()


def test_an_unknown_field_is_not_learnt_as_no_field(tmp_path):
    write_examples(tmp_path / "labels", [labelled(("Dahl", "writer"), ", ", ("1998", "Year"))])
    with pytest.raises(UsageError, match=r"unknown labels: writer\."):
        train(settings(tmp_path))


def test_a_faulty_span_is_reported_and_many_are_refused(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("paperlode"), "propagate", True)
    good, cut = labelled("We used ", ("Norda", "Dataset"), "."), labelled("We used N", ("orda", "Dataset"), ".")
    write_examples(tmp_path / "labels", [good, cut, good])
    rows = load_task("datasets").read_for_training(tmp_path / "labels")
    assert [span.label for row in rows for span in row.spans] == ["dataset"] * 2
    assert "line 2: 'orda' cuts a word" in caplog.text
    write_examples(tmp_path / "labels", [good, cut, cut])
    with pytest.raises(UsageError, match="2 faulty spans"):
        load_task("datasets").read_for_training(tmp_path / "labels")


def test_without_the_extra_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "paperlode.training.references.finetuning", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    write_examples(tmp_path / "labels", map(odd_reference, range(5)))
    with pytest.raises(UsageError, match=r'needs torch.*pip install "\.\[train\]"'):
        train(settings(tmp_path))


@pytest.mark.parametrize("seed", range(20))
def test_no_document_is_on_both_sides_of_a_split(seed):
    random = Random(seed)
    documents = [*range(3), *(random.randrange(12) for _ in range(random.randrange(80)))]
    splits = list(folds(documents, documents, 3, seed))
    assert sorted(row for _, held in splits for row in held) == sorted(documents)
    for learned, held in [*splits, hold_back(documents, documents, random.random(), seed)]:
        assert learned
        assert set(learned).isdisjoint(held)
        assert len(learned) + len(held) == len(documents)
