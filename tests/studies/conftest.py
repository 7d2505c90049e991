import random
import string

import pytest

from paperlode.training.span_files import Example, LabelledSpan

NAMES = ("ZorbNet", "QUUX-9", "Blip Corp", "VELT", "Wumpus2", "KrillSet", "OXBO", "Tarn-7")
FRAMES = ("We ran on {} twice.", "Results for {} follow.", "Then {} was loaded.")
PLAIN = ("We ran on time.", "Results for all runs follow.", "Then nothing was loaded.")


def labelled(*pieces, doc=None, section=None):
    text, spans = "", []
    for piece in pieces:
        words, label = piece if isinstance(piece, tuple) else (piece, None)
        spans += [LabelledSpan(len(text), len(text) + len(words), label)] if label else []
        text += words
    return Example(text, spans, doc, section)


@pytest.fixture(scope="session")
def mentions():
    def make(label, count=48):
        rng, examples = random.Random(0), []
        for number in range(count):
            before, after = rng.choice(FRAMES).split("{}")
            pieces = before, (rng.choice(NAMES), label), f"{after} {rng.choice(PLAIN)}"
            examples.append(labelled(*pieces, doc=f"paper {number // 4}", section=str(number // 2)))
        return examples

    return make


@pytest.fixture(scope="session")
def references():
    rng = random.Random(0)
    authors, titles = ("Berg, A", "Okafor, B", "Lind, C"), ("Salt roads", "On tides", "Small boats")
    fields = [(rng.choice(authors), str(rng.randrange(1990, 1999)), rng.choice(titles)) for _ in range(48)]
    return [labelled((a, "author"), " (", (d, "date"), "). ", (t, "title"), ".") for a, d, t in fields]


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """Its pieces are single letters, but for a few words."""
    import torch
    import transformers

    from paperlode.training.architectures.colbert import Network

    words = {word for text in FRAMES + PLAIN for word in text.strip(".").split() if word.isalpha()}
    letters = string.ascii_letters + string.digits
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[unused0]", "[unused1]"]
    pieces = [*specials, *sorted(words), *letters, *string.punctuation, *(f"##{letter}" for letter in letters)]
    folder = tmp_path_factory.mktemp("encoder") / "tiny"
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    Network(transformers.BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(
        folder
    )  # BERT and ColBERT at once
    return str(folder)
