import json

import pytest

from paperlode.errors import UsageError
from paperlode.training.score_tables import score_rows
from paperlode.training.scoring import Counts, Scores, overlapping, pair_with_file, score_spans
from paperlode.training.span_files import Example, LabelledSpan, read_examples, write_examples


def example(*spans, **more):
    return Example("one two three four", [LabelledSpan(*span) for span in spans], **more)


GOLD, PREDICTED = example((0, 7, "a"), (8, 13, "b")), example((0, 3, "a"), (4, 7, "a"), (8, 13, "b"))


def test_exact_and_overlapping_matches():
    scores = score_spans([(GOLD, PREDICTED)])
    assert (scores["a"], scores.micro, scores.macro_f1) == (Counts(0, 2, 1), Counts(1, 3, 2), 0.5)
    assert score_spans([(GOLD, PREDICTED)], overlapping)["a"] == Counts(1, 2, 1)


def test_labels_that_a_row_does_not_annotate_are_not_scored():
    assert score_spans([(example((8, 13, "b"), labels=["b"]), PREDICTED)]).micro == Counts(1, 1, 1)


def test_intervals_resample_whole_documents():
    def width(documents):
        scores = Scores()
        for item in range(400):
            scores.add_class(item * documents // 400, "yes", "yes" if item < 200 else "no")
        micro = score_rows(scores)[-2]
        assert micro["interval"][0] < micro["f1"] == 0.5 < micro["interval"][1]
        return micro["interval"][1] - micro["interval"][0]

    assert width(400) == pytest.approx(0.098, abs=0.015)
    assert width(10) > 0.5


@pytest.mark.parametrize("name", ["spans.jsonl", "spans.jsonl.gz"])
def test_span_files_keep_other_keys(tmp_path, name):
    examples = [example((0, 3, "a", {"entity": "x"}), doc="d", labels=["a"], extra={"style": "apa"})]
    write_examples(tmp_path / name, examples)
    assert list(read_examples(tmp_path / name)) == examples
    assert pair_with_file([Example("other"), GOLD], tmp_path / name) == [(GOLD, examples[0])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "JSON"),
        ('{"text": "ab"}', "`spans` is missing"),
        ('{"text": "ab", "spans": [{"start": 1, "end": 5, "label": "a"}]}', "1-5 is not within"),
        ('{"text": "ab", "spans": [{"start": 1, "end": 2}]}', "label"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "spans.jsonl").write_text(f'{{"text": "", "spans": []}}\n\n{line}\n', "utf-8-sig")
    with pytest.raises(UsageError, match=f"spans.jsonl, line 3: .*{cause}"):
        list(read_examples(tmp_path / "spans.jsonl"))


def test_the_command_scores_another_system(cli, tmp_path):
    write_examples(tmp_path / "gold.jsonl", [example((0, 7, "title"), (8, 13, "date"))])
    write_examples(tmp_path / "theirs.jsonl", [example((0, 8, "title"), (14, 18, "date"))])
    result = cli(
        "evaluate", "references", tmp_path / "gold.jsonl", "--predictions", tmp_path / "theirs.jsonl", "--json"
    )
    rows = map(json.loads, result.stdout.splitlines())
    assert {row["label"]: row["f1"] for row in rows} == {"date": 0, "title": 1, "micro": 0.5, "macro": 0.5}
