import random
import shutil

import pytest

from paperlode.errors import UsageError
from paperlode.mentions.tagging import Name, load_tagger
from paperlode.mentions.tagging.cascade import MODEL_KIND, SHIPPED_MODEL
from paperlode.mentions.tagging.edges import tidied
from paperlode.mentions.tagging.hyphens import mend_words
from paperlode.models.folder import open_model, write_settings
from paperlode.paper import Block, Paper
from paperlode.resources import Resources
from paperlode.text.document import Document
from paperlode.text.tokens import tokenize

BOTH = "We trained on the ImageNet dataset [1]. Statistical analyses were performed using SPSS version 22."


def document(*paragraphs):
    text, blocks = "", []
    for paragraph in paragraphs:
        blocks.append(Block(len(text), len(text) + len(paragraph), "paragraph"))
        text += paragraph + "\n"
    return Document(Paper("1", text, blocks))


def found(*paragraphs, resources=None):
    paper = document(*paragraphs)
    return [(paper.text[name.start : name.end], name.kind) for name in load_tagger(resources or Resources())(paper)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (BOTH, [("ImageNet", "dataset"), ("SPSS", "software")]),
        ("We evaluate our model on the Zorblat dataset [4].", [("Zorblat", "dataset")]),
        ("Peaks were called with the QuibbleSeq software (version 2.1).", [("QuibbleSeq", "software")]),
        ("The network is pretrained on Im- ageNet and then fine-tuned.", [("Im- ageNet", "dataset")]),
        ("All analyses were run in R (version 4.1) and Python.", [("R", "software"), ("Python", "software")]),
        ("Reads were aligned with STAR v2.7 using default parameters.", [("STAR", "software")]),
        ("Figures were drawn in Origin 8.0 and Excel.", [("Origin", "software"), ("Excel", "software")]),
        ("Gene annotations for yeast were downloaded from the SGD database.", [("SGD", "dataset")]),
        ("We optimise the LSTM with SGD and a learning rate of 0.1.", []),
        ("The radius R of the star is measured from the origin.", []),
        ("RNA from HeLa cells was extracted with the RNeasy Mini Kit (Qiagen) and run on an Illumina HiSeq 2500.", []),
        ("BRCA1 and TP53 levels were compared by ANOVA with Bonferroni correction.", []),
        ("The antibody was kindly provided by R. Baer.", []),
        (
            "We evaluate on the Schema-Guided Dialogue (SGD) dataset.",
            [("Schema-Guided Dialogue", "dataset"), ("SGD", "dataset")],
        ),
        ("Distributed representations excel at capturing relations.", []),
        ("We wrote a script, and the code is available on request.", []),
    ],
)
def test_names_in_a_sentence(text, names):
    assert found(text) == names


def test_a_name_that_is_clear_elsewhere_in_the_paper_is_found_without_cues():
    vague = "The gap is wider for Zorblat."
    clear = ["We evaluate on the Zorblat dataset [4].", "The Zorblat dataset contains 50,000 labelled images."]
    assert found(vague) == []
    assert found(*clear, vague) == [("Zorblat", "dataset")] * 3


def test_names_are_ordered_apart_and_inside_one_block_in_any_text():
    pieces = [
        "SPSS",
        "MNIST",
        "the",
        "dataset",
        "using",
        "R",
        "Penn Treebank",
        "Im-",
        "ageNet",
        "(",
        ")",
        "-",
        "é",
        "𝛼",
    ]
    draw = random.Random(0)
    for _ in range(150):
        glue = draw.choice([" ", " ", ""])
        paper = document(*(glue.join(draw.choices(pieces, k=draw.randrange(9))) for _ in range(draw.randrange(4))))
        end = 0
        for name in load_tagger(Resources())(paper):
            assert end <= name.start < name.end <= paper.block_at(name.start).end
            assert 0 < name.score <= 1
            end = name.end


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the Stan- ford parser", ["the", "Stanford", "parser"]),
        ("on Im- ageNet", ["on", "ImageNet"]),
        ("pre- and post", ["pre", "-", "and", "post"]),
        ("Chinese- English", ["Chinese", "-", "English"]),
        ("a - b", ["a", "-", "b"]),
    ],
)
def test_words_cut_by_a_line_break_are_mended(text, words):
    _, spelt = mend_words(text, tokenize(text))
    assert ["".join(map(chr, spelt.codes[a:b])) for a, b in zip(spelt.starts, spelt.ends, strict=True)] == words


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("run {usingSPSS} 22", "SPSS"),
        ("the {inDrop} pipeline", "inDrop"),
        ("{ObjectNet's} images", "ObjectNet"),
        ("{Review Manager (RevMan}, 5.3)", "Review Manager"),
        ("in {C++}.", "C++"),
        ("done in {R}. Next, we", "R"),
        ("a gift of {R}. Baer", None),
        ("as {Moses} et al. show", None),
        ("at https://github.com/lab/{zorb}", None),
        ("the {Chinese-English} task", None),
        ("the {Database} of", None),
        ("SPSS for {Windows}", None),
        ("under the {Apache} 2.0 License", None),
        ("on {En-De}", None),
        ("a large {Bayes factor}", None),
        ("the {survival} package", "survival"),
        ("das cepas {quanto} à sensibilidade de que", None),
        ("since {2012}", None),
    ],
)
def test_edges_are_tidied(marked, name):
    text = marked.replace("{", "").replace("}", "")
    tidy = tidied(Name(marked.index("{"), marked.index("}") - 1, "software", 0.9), text)
    assert (tidy and text[tidy.start : tidy.end]) == name


def test_a_users_model_replaces_one_kind_only(tmp_path):
    shutil.copytree(SHIPPED_MODEL, folder := tmp_path / "silent")
    settings = open_model(folder, MODEL_KIND).settings
    write_settings(folder, MODEL_KIND, settings | {"thresholds": {"dataset": 2, "software": 2}})
    assert found(BOTH, resources=Resources(models=(("datasets", folder),))) == [("SPSS", "software")]


def test_a_damaged_model_is_refused_by_name(tmp_path):
    shutil.copytree(SHIPPED_MODEL, folder := tmp_path / "damaged")
    (folder / "lexicon.npz").write_bytes(b"")
    with pytest.raises(UsageError, match=r"lexicon\.npz"):
        load_tagger(Resources(models=(("software", folder),)))
