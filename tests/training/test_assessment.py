import json

import pytest

from paperlode.errors import UsageError
from paperlode.training.agreement import fleiss_kappa
from paperlode.training.assessment import agreement, assess
from paperlode.training.conversion import convert
from paperlode.training.label_formats import read_labels, write_labels
from paperlode.training.registry import load_task
from paperlode.training.scoring import Scores
from paperlode.training.settings import EvaluateSettings
from paperlode.training.span_files import Example, LabelledSpan, write_examples
from paperlode.training.span_tasks import Judged

TEXTS = ["We used Big Norda (2019), Salta and Hansa.", "See Lundia.", "No name.", "Nor here."]


def marked(*names, label="dataset"):
    return [
        Example(
            text,
            [LabelledSpan(text.index(name), text.index(name) + len(name), label) for name in names if name in text],
        )
        for text in TEXTS
    ]


GOLD, THEIRS = marked("Big Norda", "Salta", "Lundia"), marked("Norda", "Salta", "Hansa")


def counts(task, *files, **options):
    settings = EvaluateSettings(task=task, files=list(map(str, files)), **options)
    return {name: (each.micro.right, each.micro.predicted, each.micro.gold) for _, name, each in assess(settings)}


@pytest.fixture
def files(tmp_path):
    write_examples(tmp_path / "gold.jsonl", GOLD)
    write_examples(tmp_path / "theirs.jsonl", THEIRS)
    return tmp_path / "gold.jsonl", str(tmp_path / "theirs.jsonl")


@pytest.mark.parametrize("form", ["jsonl", "conll", "brat", "label-studio"])
def test_each_match_counts_in_its_way_whatever_the_format(files, tmp_path, form):
    write_labels(tmp_path / "theirs", THEIRS, form)
    assert counts("datasets", files[0], predictions=str(tmp_path / "theirs"), match="all") == {
        "names": (1, 3, 3),
        "names, overlapping": (2, 3, 3),
        "names, token": (2, 3, 4),
    }


def test_slices():
    task = load_task("datasets", slices=True)
    scores = task.score([Judged(*pair, {"Salta"}.__contains__) for pair in zip(GOLD, THEIRS, strict=True)])
    assert {name: (each.micro.right, each.micro.gold) for name, each in scores.items()} == {
        "names": (1, 3),
        "unseen names": (0, 2),
        "names in long texts": (1, 2),
        "names in texts with several": (1, 2),
    }


def test_the_errors_are_listed(files, tmp_path):
    counts("datasets", files[0], predictions=files[1], errors=str(tmp_path / "errors.jsonl"))
    errors = map(json.loads, (tmp_path / "errors.jsonl").read_text().splitlines())
    assert [
        (each["error"], *((each[side] or {}).get("text") for side in ("gold", "predicted"))) for each in errors
    ] == [
        ("wrong edges", "Big Norda", "Norda"),
        ("spurious", None, "Hansa"),
        ("missed", "Lundia", None),
    ]


def test_cross_validation_scores_every_row_once(tmp_path):
    rows = [f"The data rest with the steward of {a}{b}lton.,on request\n" for a in "BDFG" for b in "aeiou"]
    (tmp_path / "mine.csv").write_text("text,label\n" + "".join(rows))
    assert counts("sharing", tmp_path / "mine.csv")["availability"][0] < 20
    scores = counts("sharing", tmp_path / "mine.csv", folds=2)
    assert scores["availability"] == scores["availability, by fold"] == (20, 20, 20)


def test_kappa_agrees_with_a_sum_by_hand():
    # Of the pairs of raters, 2/3 agree; by chance, 1/2 would.
    assert fleiss_kappa(["aaa", "bbb", "aab", "abb"]) == pytest.approx(1 / 3)
    assert fleiss_kappa(["aa", "aa"]) is None


def test_agreement_between_files(files, tmp_path):
    write_labels(tmp_path / "same.conll", GOLD, "conll")

    def kappa(other):
        return agreement(EvaluateSettings(task="datasets", files=[str(files[0]), str(other)], agreement=True))[-1]

    assert kappa(tmp_path / "same.conll") == {"label": "all", "kappa": 1, "items": 14}
    assert kappa(files[1])["kappa"] == pytest.approx((11 / 14 - 10 / 16) / (1 - 10 / 16))
    with pytest.raises(UsageError, match="different files"):
        kappa(files[0])


@pytest.mark.parametrize(
    ("task", "options", "cause"),
    [
        ("datasets", {"match": "fuzzy"}, "choose from exact"),
        ("datasets", {"arch": "crf"}, "without --folds"),
        ("datasets", {"folds": 9}, "no more than the 4 documents"),
        ("datasets", {"errors": "gold.jsonl"}, "would replace"),
        ("sharing", {"slices": True}, "are for references"),
        ("references", {"catalogs": ["mine.csv"]}, "without a catalogue"),
    ],
)
def test_a_wrong_call_is_explained(files, tmp_path, monkeypatch, task, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match=cause):
        counts(task, files[0], **options)


def test_labels_are_converted_and_never_replaced(files, tmp_path, cli):
    assert cli("convert", files[0], tmp_path / "tasks.json").returncode == 0
    assert convert(tmp_path / "tasks.json", str(tmp_path / "brat"), None, None) == 4
    assert [(row.text, row.spans) for row in read_labels(tmp_path / "brat")] == [(row.text, row.spans) for row in GOLD]
    with pytest.raises(UsageError, match="exists"):
        convert(files[0], files[1], None, None)
    with pytest.raises(UsageError, match="Give --format"):
        convert(files[0], str(tmp_path / "labels.xyz"), None, None)


def test_a_rare_label_that_is_always_right_has_a_narrow_interval():
    scores = Scores()
    for document in range(10):
        scores.add_class(document, *["rare" if document == 0 else "common"] * 2)
    assert scores.interval(["rare"]) == scores.interval(scores.labels, macro=True) == (1, 1)
