from random import Random

import pytest

from paperlode.references.labeller import NetworkLabeller
from paperlode.training.loop import Schedule
from paperlode.training.references.damage import damage
from paperlode.training.references.fitting import count_vocabulary, fit, save_model
from paperlode.training.references.grammar import Grammar
from paperlode.training.references.network import Network
from paperlode.training.references.pieces import text_of
from paperlode.training.registry import evaluate

RULES = {"line": ["{author <Dahl|Berg|$name>}@sep{title <On ice.|Salt roads>}@sep{date 19%%}"], "sep": [". ", ", "]}
GRAMMAR = Grammar(RULES, {"name": lambda random: "Li"})


def test_the_grammar_labels_bare_values_and_keeps_one_style():
    for seed in range(30):
        author, first, title, second, date = GRAMMAR.write("line", Random(seed))
        assert (author[1], title[1], date[1]) == ("author", "title", "date")
        assert title[0] in ("On ice", "Salt roads")
        assert (second[0].replace(".,", ","), first[1], second[1]) == (first[0], "", "")


def test_a_trained_model_is_saved_and_used(tmp_path):
    def draw(random):
        return damage(GRAMMAR.write("line", random), random)

    vocabulary = count_vocabulary([text_of(draw(Random(seed))) for seed in range(50)], 100)
    network = Network(len(vocabulary.hashes))
    fit(network, vocabulary, draw, Schedule(steps=30, learning_rate=4e-3), None)
    save_model(network, vocabulary, draw, tmp_path)
    [spans] = NetworkLabeller(tmp_path)(["Berg, Salt roads, 1984"])
    assert [(span["label"], span["start"], span["end"]) for span in spans] == [
        ("author", 0, 4),
        ("title", 6, 16),
        ("date", 18, 22),
    ]


@pytest.mark.parametrize(("name", "peer", "published"), [("cora", "anystyle", 0.946), ("webcs", "crf_grobid", 0.839)])
def test_the_scorer_reproduces_the_peers_figures(shared_data, name, peer, published):
    folder, file = shared_data / "references", f"{name}.test.jsonl.gz"
    scores = evaluate("references", folder / file, None, folder / "peers" / peer / file)["fields"]
    assert round(scores.macro_f1, 3) == published
