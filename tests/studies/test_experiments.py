import csv
import gzip
import json

import pytest

from paperlode.catalogs.entity import Entity
from paperlode.errors import UsageError
from paperlode.training.experiments import dmdd, giant, linking, sharing, software
from paperlode.training.experiments.running import run_experiment
from paperlode.training.experiments.sentences import sample_sentences
from paperlode.training.experiments.settings import ExperimentSettings
from paperlode.training.experiments.study import Result, Study
from paperlode.training.span_files import Example, LabelledSpan, write_examples


def write_corpora(data, examples, *names):
    for name in names:
        (data / name).parent.mkdir(exist_ok=True)
        write_examples(data / f"{name}.jsonl.gz", examples)


def run(study, folder, **more):
    """The rows of the study's table, by system and test."""
    page = run_experiment(ExperimentSettings(study=study, data=str(folder), out=str(folder / "out"), **more))
    assert (folder / "out" / f"{study}.md").read_text() == page
    assert (folder / "out" / f"{study}.png").read_bytes().startswith(b"\x89PNG")
    with (folder / "out" / f"{study}.csv").open() as file:
        return {(row["system"], row["test"]): row for row in csv.DictReader(file)}


def test_giant(references, tmp_path, monkeypatch):
    tests = [f"references/{name}.test" for name in ("grobid", "giant", "cora", "webcs")]
    write_corpora(tmp_path, references, "references/grobid.train", "references/giant.train", *tests)
    monkeypatch.setattr(giant, "_SIZES", (20, 40))
    monkeypatch.setattr(giant, "_render", lambda study, count: references)
    rows = run("giant", tmp_path, runs=2)
    assert [float(rows["real", "Cora"][column]) for column in ("value", "deviation", "published")] == [1, 0, 0.74]
    assert float(rows["40", "Mean"]["value"]) == 1


def test_software(mentions, tiny_encoder, tmp_path, monkeypatch):
    write_corpora(tmp_path, mentions("software"), "software/somesci-train")
    monkeypatch.setattr(software, "_BILSTM_STEPS", 2)
    monkeypatch.setattr(software, "_ENCODER_STEPS", 2)
    rows = run("software", tmp_path, encoder=[tiny_encoder])
    assert {system for system, _ in rows} == {"CRF", "BiLSTM-CRF", "tiny"}
    assert float(rows["CRF", "F1"]["value"]) > 0.9


def test_dmdd(mentions, tiny_encoder, tmp_path, monkeypatch):
    examples = mentions("dataset", 24)
    for example in examples:
        example.spans[0].extra["entity"] = example.text[example.spans[0].start : example.spans[0].end]
    corpora = ("gsap.test", "gsap.train", "scier.train", "scirex.train", "scirex.dev")
    write_corpora(tmp_path, examples, *(f"datasets/{name}" for name in corpora))
    write_corpora(tmp_path, [], "datasets/same_paper", "catalogs/none")
    catalog = [{"id": name, "name": name} for name in ("ZorbNet", "KrillSet")]
    (tmp_path / "catalogs" / "pwc_datasets.json.gz").write_bytes(gzip.compress(json.dumps(catalog).encode()))
    for name in ("_BILSTM_STEPS", "_STEPS", "_LONG_STEPS"):
        monkeypatch.setattr(dmdd, name, 2)
    rows = run("dmdd", tmp_path, encoder=[tiny_encoder], colbert=tiny_encoder)
    systems = {"BiLSTM", "tiny, sections", "tiny, windows", "Weak, then 10 human", "ColBERTv2"}
    assert systems <= {system for system, _ in rows}
    assert float(rows["Weak labels", "Precision"]["value"]) == 1
    assert 0 < float(rows["BM25", "At 1"]["value"]) == float(rows["Weak labels", "Recall"]["value"]) < 1


def test_sharing_lists_the_unlinked_deposits(tmp_path, monkeypatch):
    table = [{"repository": "geo", "articles": 2, "named": 0.5, "published_named": 0.81}]
    monkeypatch.setattr(sharing, "run_study", lambda data: {"Table 1": table})
    text = "Our microarray data have been deposited in GEO under accession GSE12345."
    (tmp_path / "papers.jsonl").write_text(json.dumps({"id": "18", "source": "s2orc", "text": f"Title\n\n{text}"}))
    (tmp_path / "links.csv").write_text("paper,accession\n17,GSE99999\n")
    rows = run("sharing", tmp_path, listing=str(tmp_path / "links.csv"), papers=[str(tmp_path / "papers.jsonl")])
    assert rows["geo (n = 2)", "Share"]["published"] == "0.81"
    assert "geo,GSE12345" in (tmp_path / "out" / "sharing-unlinked.csv").read_text()


def test_recall_counts_the_first_ranks():
    entities = [Entity(str(number), f"name {number}") for number in range(60)]
    gold = [Example("x", [LabelledSpan(0, 1, "dataset", {"entity": each})], each) for each in ("0", "4", "49", "59")]
    results = linking.recalls(gold, lambda name: entities)
    assert [result.value for result in results.values()] == [0.25, 0.25, 0.5, 0.5, 0.75]


def test_saved_steps_are_skipped_unless_the_settings_change(tmp_path):
    seeds = []

    def measure(seed):
        seeds.append(seed)
        return {"test": Result(float(seed))}

    def repeated(**more):
        return Study(ExperimentSettings(study="giant", data=".", out=str(tmp_path), **more)).repeated("step", measure)

    repeated()
    assert repeated(runs=3) == {"test": Result(1, deviation=1)}
    repeated(full=True)
    assert seeds == [0, 1, 2, 0, 1, 2]


def test_sentences_keep_their_names_and_the_share_of_negatives(mentions):
    sentences = sample_sentences(mentions("dataset"), "dataset", 0.2)
    assert [len(each.spans) for each in sentences] == [1] * 48 + [0] * 12
    whole = Example("See it. Then Blip. Corp ran.", [LabelledSpan(13, 23, "dataset")])
    assert sample_sentences([whole], "dataset", 0) == [
        Example("Then Blip. Corp ran.", [LabelledSpan(5, 15, "dataset")])
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"study": "cora"}, "Choose from dmdd"),
        ({"study": "giant", "encoder": ["bert"]}, "no use for --encoder"),
        ({"study": "sharing", "listing": "links.csv"}, "both --listing and --papers"),
        ({"study": "giant", "runs": 0}, "at least 1"),
        ({"study": "giant"}, "grobid.test.jsonl.gz"),
    ],
)
def test_wrong_calls_are_refused(settings, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        run_experiment(ExperimentSettings(data=str(tmp_path), out=str(tmp_path), **settings))
