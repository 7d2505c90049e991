import pytest
from small_lakes import link, mention, paper, reference, store_release

from paperlode.answers.exports import export
from paperlode.answers.settings import ExportSettings
from paperlode.errors import UsageError
from paperlode.training.registry import load_task

SENTENCE = "Results in R agree with SPSS and R."
TWICE = "Salt roads of the north. K Dahl, Hansa. 12Dahl K. Salt roads"


def named(name, offset, score, sentence=SENTENCE):
    return mention("1", name, sentence=sentence, char_start=100 + offset, mention_id=f"1:{offset}", score=score)


def entry(ref_id, raw, start, score):
    return reference("1", ref_id, raw, spans=[{"label": "author", "start": start, "end": start + 6, "score": score}])


@pytest.fixture
def picked(tmp_path):
    rows = {
        "papers": [paper("1")],
        "software_mentions": [named("SPSS", 24, 0.9), named("R", 33, 0.4), named("Stata", 50, 0.8, "Stata agrees.")],
        "bibliography": [entry("b0", "Berg P. Ice", 0, 0.9), entry("b1", TWICE, 42, 0.3)],
        "data_links": [
            link("1", "geo", "GSE1", "created", sentence="We deposited GSE1.", score=0.99),
            link("1", "geo", "GSE2", "reused", sentence="See GSE2.", score=0.55),
        ],
    }
    lake = store_release(tmp_path / "lake", rows).store.location

    def pick(table, name, count=1, format=None):
        export(ExportSettings(lake=lake, table=table, least_certain=count, format=format, out=str(tmp_path / name)))
        return tmp_path / name

    return pick


@pytest.mark.parametrize("form", ["jsonl", "brat", "label-studio"])
def test_a_doubtful_sentence_comes_with_all_its_names(picked, form):
    [row] = load_task("software").read_for_training(picked("software_mentions", "labels", format=form))
    assert (row.text, [(span.start, span.end) for span in row.spans]) == (SENTENCE, [(24, 28), (33, 34)])


def test_a_reference_comes_without_its_unlabelled_twin(picked):
    rows = load_task("references").read_for_training(picked("bibliography", "labels.jsonl", 5))
    assert [(row.text, row.spans[0].start) for row in rows] == [("Dahl K. Salt roads", 0), ("Berg P. Ice", 0)]


@pytest.mark.parametrize("name", ["links.csv", "links.jsonl"])
def test_links_come_as_labelled_sentences(picked, name):
    [row] = load_task("sharing").read_for_training(picked("data_links", name))
    assert (row["text"], row["label"]) == ("See GSE2.", "reused")
    with pytest.raises(UsageError, match="may hold someone's labels"):
        picked("data_links", name)


def test_a_table_without_a_model_is_refused(picked):
    with pytest.raises(UsageError, match="tables that a model fills"):
        picked("papers", "labels.jsonl")
