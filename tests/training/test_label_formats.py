import json
import random

import pytest

from paperlode.errors import UsageError
from paperlode.training.label_formats import SUFFIXES, read_labels, write_labels
from paperlode.training.span_files import Example, LabelledSpan

PIECES = ["Åland", "CIFAR-10", "(", ")", "x/y", "#", "😀", "Dr.", "3.5", "O"]


def values(examples):
    return [[(example.text[span.start : span.end], span.label) for span in example.spans] for example in examples]


def random_example(rng):
    text, spans = "Use ", []
    for _ in range(rng.randint(1, 8)):
        value = rng.choice([" ", "\n", "  "]).join(rng.choices(PIECES, k=rng.randint(1, 3)))
        if rng.random() < 0.5:
            spans.append(LabelledSpan(len(text), len(text) + len(value), rng.choice(["dataset", "software"])))
        text += value + rng.choice([" ", "/", "-", "\r\n"])
    return Example(text, spans, "paper")


def read(tmp_path, content, **options):
    (tmp_path / "labels").write_bytes(content.encode())
    return read_labels(tmp_path / "labels", **options)


@pytest.mark.parametrize("format", SUFFIXES)
def test_what_is_written_is_read_back(tmp_path, format):
    examples = [random_example(random.Random(seed)) for seed in range(60)]
    path = tmp_path / ("labels.gz" if format == "jsonl" else "labels")
    write_labels(path, examples, format)
    again = read_labels(path)
    if format in ("conll", "bmes"):  # they hold tokens, not spacing
        squeezed = [[[("".join(v.split()), k) for v, k in row] for row in values(each)] for each in (again, examples)]
        assert squeezed[0] == squeezed[1]
    else:
        assert [(each.text, each.spans) for each in again] == [(each.text, each.spans) for each in examples]


@pytest.mark.parametrize(
    "content",
    [
        "On O\nPenn B-data\nTreebank I-data\nSST B-data\n",
        "\ufeff-DOCSTART- -X- O O\r\n\r\nOn IN O\r\nPenn NNP I-data\r\nTreebank NNP I-data\r\nSST NNP B-data\r\n\r\n",
        "# id = 1\nOn\to\nPenn\tb-data\nTreebank\te-data\nSST\ts-data",
        "On O\nPenn B-DATA\nTreebank L-DATA\nSST U-DATA\n",
    ],
)
def test_conll_in_any_scheme(tmp_path, content):
    assert values(read(tmp_path, content, labels=["data"])) == [[("Penn Treebank", "data"), ("SST", "data")]]


def span_line(*offsets):
    spans = [{"start": start, "end": end, "label": "data"} for start, end in offsets]
    return json.dumps({"text": "On Penn Treebank", "spans": spans}) + "\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a O\nb B-x\n\nc O\nd I-x\n", "line 5: 'd' continues a span"),
        ("a S-x\nb B-x\nc M-x\nd O\n", "line 2: this span has no end tag"),
        ("a O\nb\n", "line 2: expected a token"),
        (span_line((3, 7)) + "\n" + span_line((3, 16), (8, 16)), "line 3: 'Treebank' overlaps 'Penn Treebank'"),
        (span_line((4, 7)), "line 1: 'enn' cuts a word"),
        ("\n", "no labelled text"),
    ],
)
def test_faults_are_reported_with_their_line(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, content)


def test_faulty_examples_can_be_reported_and_left_out(tmp_path):
    faults = []
    assert values(read(tmp_path, span_line((4, 7)) + span_line((2, 8)), report=faults.append)) == [[("Penn", "data")]]
    assert len(faults) == 1


def test_brat_offsets_are_checked_against_the_quoted_text(tmp_path):
    (tmp_path / "a.txt").write_text("On Penn Treebank")
    (tmp_path / "a.ann").write_text("T1\tdata 3 7\tPenn\nR1\tuses Arg1:T1 Arg2:T2\nT2\tdata 7 15\tTreebank\n")
    with pytest.raises(UsageError, match=r"a\.ann, line 3: 7-15 is ' Treeban', not 'Treebank'"):
        read_labels(tmp_path / "a.txt")


def test_label_studio_tasks_that_nobody_annotated_are_no_negatives(tmp_path):
    value = {"start": 3, "end": 8, "text": "Penn ", "labels": ["data"]}
    data = {"text": "On Penn Treebank"}
    full = [
        {"data": data, "annotations": [{"result": [{"type": "labels", "value": value}]}]},
        {"data": data, "annotations": [{"result": []}]},
        {"data": data, "annotations": [{"result": [], "was_cancelled": True}]},
    ]
    minimal = [data | {"label": [value]}, data | {"annotation_id": 2}, data]
    for tasks in (full, minimal):
        assert values(read(tmp_path, json.dumps(tasks, indent=1))) == [[("Penn", "data")], []]
