import json

import pytest

from paperlode.errors import UsageError
from paperlode.readers import paper_from_text
from paperlode.training import own_labels
from paperlode.training.registry import evaluate
from paperlode.training.settings import TrainSettings
from paperlode.training.sharing.paper_models import ARCHITECTURES, FEATURE_SETS
from paperlode.training.sharing.study import run_study, unlinked_deposits

DEPOSIT, REUSE = "The reads were deposited in GEO under accession GSE7{:04}.", "We took old arrays from GSE4{:03}."


def train(data, out, **options):
    return own_labels.train(TrainSettings(task="sharing", data=str(data), out=str(out), **options))


@pytest.fixture
def cases(tmp_path):
    rows = [f"{text.format(n)},{label}" for n in range(20) for text, label in ((DEPOSIT, "Created"), (REUSE, "reused"))]
    (tmp_path / "cases.csv").write_text("\n".join(["Text,Label", *rows]))
    return tmp_path / "cases.csv"


def test_fine_tuning_learns_and_does_not_forget(run, tmp_path):
    towns = [f"{a}{b}{c}ton" for a in "BDFG" for b in "aeiou" for c in "lmn"]
    rows = [{"text": f"The data rest with the steward of {town}.", "label": "on request"} for town in towns]
    (tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, rows)))
    outcome = train(tmp_path / "mine.jsonl", tmp_path / "model")
    assert outcome.before["availability"].micro.f1 < outcome.after["availability"].micro.f1 == 1
    old = run("Data availability\n\nAll data are included in the supplement.", model=tmp_path / "model")
    assert old["data_sharing"][0]["availability"] == "in_article"


@pytest.mark.parametrize("features", FEATURE_SETS)
@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_the_papers_classifiers_run_in_the_extractor(roles, cases, tmp_path, arch, features):
    outcome = train(cases, tmp_path / "model", arch=arch, features=features)
    assert outcome.after["role"]["created"].f1 == 1
    assert list(roles(DEPOSIT.format(99), model=tmp_path / "model").values()) == ["created"]
    assert list(roles(REUSE.format(99), model=tmp_path / "model").values()) == ["reused"]


def test_the_tree_is_printed(cases, tmp_path, capsys):
    train(cases, tmp_path / "model", arch="tree", features="cues")
    lines = capsys.readouterr().err.splitlines()
    lines = lines[next(number for number, line in enumerate(lines) if line.startswith("with")) :]
    assert lines[0].startswith('with "cue_')
    assert lines[1].startswith("|  created (100% of")


def test_an_unknown_label_is_named_by_line(tmp_path):
    (tmp_path / "mine.csv").write_text("text,label\nSome text.,maybe\n")
    with pytest.raises(UsageError, match="line 2: the label 'maybe'"):
        train(tmp_path / "mine.csv", tmp_path / "model")


def test_unlinked_deposits(tmp_path):
    papers = [paper_from_text(text) for text in (DEPOSIT.format(1), DEPOSIT.format(2), REUSE.format(3))]
    papers.append(paper_from_text("Our coordinates were deposited in the PDB as 6XYZ."))
    (tmp_path / "geo.csv").write_text(f"Paper ID,Accession\n{papers[0].id},gse70001\n")
    found = unlinked_deposits(papers, tmp_path / "geo.csv")
    assert [(row["paper_id"], row["accession"]) for row in found] == [(papers[1].id, "GSE70002")]


def test_the_study_gives_three_tables_beside_the_published_figures(shared_data):
    named, cues, classifiers = run_study(shared_data, "dev").values()
    assert named[1]["published_named"] == 0.95
    assert {row["method"]: row["published_recall"] for row in cues if row["repository"] == "pdb"}["cue_url"] == 0.23
    assert all(row["f1"] > 0.7 for row in classifiers if row["repository"] == "all")


def test_a_peers_predictions_score_as_published(shared_data):
    gold, peer = (shared_data / "sharing" / f"{name}elife_repositories.test.jsonl.gz" for name in ("", "peers/oddpub."))
    assert evaluate("sharing", gold, None, peer)["role"]["created"].f1 == pytest.approx(0.81, abs=0.005)
