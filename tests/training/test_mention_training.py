import numpy as np
import pytest
import torch

from paperlode.mentions.tagging.cascade import SHIPPED_MODEL, Cascade, scout_inputs
from paperlode.mentions.tagging.lexicon import Lexicon, Spellings
from paperlode.resources import Resources
from paperlode.text.tokens import tokenize
from paperlode.training.mentions import fitting
from paperlode.training.mentions.corpora import Corpus, join_rows
from paperlode.training.mentions.self_training import listed_names, with_guesses
from paperlode.training.mentions.targets import INSIDE, LABELS
from paperlode.training.span_files import Example, LabelledSpan


def labelled(text, **names):
    spans = [LabelledSpan(text.index(name), text.index(name) + len(name), label) for label, name in names.items()]
    (paper,) = join_rows([Example(text, spans)])
    return paper


def targets(paper, corpus, label):
    """For each token: whether the label covers it, and how far that is trusted."""
    sample = fitting.make_sample(paper, corpus, Lexicon.load(SHIPPED_MODEL), Resources())
    tokens, column = sample.encoding.tokens, INSIDE.start + LABELS.index(label)
    words = [paper.paper.text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    return {word: tuple(each[row, column] for each in sample.targets) for row, word in enumerate(words)}


def test_rows_of_one_document_become_one_paper():
    rows = [Example("See", doc="a"), Example("Use Zorb", [LabelledSpan(4, 8, "software")], "a"), Example("Other")]
    first, second = join_rows(rows)
    assert [first.paper.text[span.start : span.end] for span in first.spans] == ["Zorb"]
    assert (len(first.paper.blocks), second.paper.text) == (2, "Other")


def test_a_dataset_is_its_name_alone():
    paper = labelled("We use the Zorblat dataset here.", dataset="the Zorblat dataset")
    found = targets(paper, Corpus("", {"dataset": 1}), "dataset")
    assert [word for word, (is_inside, _) in found.items() if is_inside] == ["Zorblat"]


def test_a_kind_that_a_corpus_does_not_mark_is_not_learnt_as_absent():
    paper = labelled("Zorb reads the Quibble database and MNIST.", software="Zorb")
    found = targets(paper, Corpus("", {"software": 1}), "dataset")
    assert found["Quibble"] == (0, 0)
    assert found["MNIST"] == (1, 0.5)


def test_guesses_fill_in_the_unmarked_kind_only():
    paper = labelled("We trained on the ImageNet dataset. Analyses were performed using SPSS version 22.")
    guessed = with_guesses(paper, Corpus("", {"dataset": 1}), Cascade(SHIPPED_MODEL))
    assert {paper.paper.text[span.start : span.end] for span in guessed.spans} == {"SPSS"}


def test_the_listed_names_overrule_the_teacher():
    assert listed_names()["HeLa"] == "other"
    paper, corpus = labelled("We evaluate our model on the HeLa dataset."), Corpus("", {})
    assert targets(with_guesses(paper, corpus, Cascade(SHIPPED_MODEL)), corpus, "dataset")["HeLa"] == (0, 1)


def test_the_shipped_networks_load_back_into_torch():
    scout, _, lexicon = fitting.load_networks(SHIPPED_MODEL)
    paper = labelled("Patients in Leeds were analysed using SPSS version 22.")
    encoding = fitting.make_sample(paper, Corpus("", {}), lexicon, Resources()).encoding
    places, inputs = scout_inputs(encoding, lexicon)
    best = places[scout(*map(torch.from_numpy, inputs.values())).argmax()]
    assert paper.paper.text[encoding.tokens.starts[best] :].startswith("SPSS")


@pytest.mark.parametrize("spelling", ["CIFAR - 1 0", "cifar10", "Cifar 10"])
def test_a_spelling_ignores_case_spaces_and_punctuation(spelling):
    def key(text):
        tokens = tokenize(text)
        return Spellings(tokens, np.arange(len(tokens))).keys(np.array([0]), np.array([len(tokens)]))

    assert key(spelling) == key("CIFAR-10") != key("CIFAR-100")
