"""Trains the attachment and role models, and counts the common words."""

import re
from collections.abc import Iterator
from pathlib import Path

from paperlode.catalogs.entity import COMMON_WORDS_FILE
from paperlode.mentions import attachment, roles
from paperlode.mentions.description import group_by_sentence
from paperlode.mentions.linking import load_linker
from paperlode.mentions.values import sentence_values
from paperlode.models.linear import LinearClassifier
from paperlode.readers import read_records
from paperlode.resources import Resources
from paperlode.training.entities.labelled import GoldName, GoldPaper, gold_papers
from paperlode.training.entities.words import count_common_words
from paperlode.training.linear import train_linear
from paperlode.training.span_files import Example, LabelledSpan, read_examples

ROLE_SENTENCES = Path(__file__).parent / "data" / "role_sentences.tsv"
_LINKED_ATTRIBUTES = {  # the attributes whose owner each corpus gives
    "somesci": {"version", "publisher", "url", "ref_id"},
    "softcite": {"version", "publisher", "url"},
    "sofair": {"version", "publisher", "url"},
}
_SUPERSCRIPT = re.compile(r"[a-z] \d{1,2}(?:,\d{1,2})* [.,] ")
_WEIGHT_OF_RARE_ROLE = 3.0
_WEIGHT_OF_WRITTEN_SENTENCE = 3.0


def rebuild(data: Path, out: Path | None, work: Path) -> Path:
    folder = out or attachment.WEIGHTS
    folder.mkdir(parents=True, exist_ok=True)
    words_file = out / COMMON_WORDS_FILE.name if out else COMMON_WORDS_FILE
    words_file.write_text("".join(f"{word}\n" for word in count_common_words(_unlabelled_texts(data))), "utf-8")
    train_attachment(data).save(folder / attachment.MODEL_FILE)
    train_roles(data).save(folder / roles.MODEL_FILE)
    return folder


def train_attachment(data: Path) -> LinearClassifier:
    examples = [
        (attachment.features(pair), attachment.BELONGS if belongs else "apart")
        for corpus, attributes in _LINKED_ATTRIBUTES.items()
        for paper in _training_papers(data, corpus)
        for pair, belongs in _labelled_pairs(paper)
        if pair.attribute in attributes
    ]
    return train_linear(*zip(*examples, strict=True), c=1.0, min_count=3, min_weight=0.05)


def train_roles(data: Path) -> LinearClassifier:
    sources = (
        (_training_papers(data, "somesci"), 1.0),
        (gold_papers(_written_sentences()), _WEIGHT_OF_WRITTEN_SENTENCE),
    )
    examples = [
        (features, role, weight * (1 if role == "used" else _WEIGHT_OF_RARE_ROLE))
        for papers, weight in sources
        for paper in papers
        for features, role in _labelled_roles(paper)
    ]
    features, labels, weights = zip(*examples, strict=True)
    return train_linear(features, labels, weights=weights, c=0.3, min_weight=0.05)


def _training_papers(data: Path, corpus: str) -> Iterator[GoldPaper]:
    return gold_papers(read_examples(data / "software" / f"{corpus}-train.jsonl.gz"))


def _unlabelled_texts(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("corpus/bench/s2orc/part-00[0-8].gz")):  # the last two shards are for timing
        with path.open("rb") as file:
            yield from (record.paper.text for record in read_records(file, str(path)) if record.paper)


def _labelled_pairs(paper: GoldPaper) -> Iterator[tuple[attachment.Pair, bool]]:
    has_superscripts = bool(_SUPERSCRIPT.search(paper.document.text))  # the corpora do not mark them all
    names: dict[tuple[int, int], GoldName] = {(name.start, name.end): name for name in paper.names}
    for sentence in group_by_sentence(paper.document, list(names)):
        values = sentence_values(paper.document, sentence.offsets, sentence.names, "software")
        for index, value, pair in attachment.pairs(paper.document.text, sentence.names, values):
            own = [span for attribute, span in names[sentence.names[index]].attributes if attribute == value.attribute]
            doubtful = has_superscripts and pair.value.isdigit()
            yield (
                pair._replace(may_be_superscript=doubtful),
                any(start < value.end and value.start < end for start, end in own),
            )


def _labelled_roles(paper: GoldPaper) -> Iterator[tuple[list[str], str]]:
    for kind in ("dataset", "software"):
        names = [name for name in paper.names if name.kind == kind]
        identities = load_linker(kind, Resources()).link(paper.document, [name[:2] for name in names])
        for name, identity in zip(names, identities, strict=True):
            sentence = paper.document.sentence_around(name.start, name.end)
            if name.role:
                yield roles.role_features(paper.document.text, sentence, name[:2], identity.is_well_known), name.role


def _written_sentences() -> Iterator[Example]:
    """Model-written, because no corpus gives the roles of datasets. Names are in square brackets."""
    for line in ROLE_SENTENCES.read_text("utf-8").splitlines():
        role, marked = line.split("\t")
        spans = [
            LabelledSpan(name.start() - 2 * count, name.end() - 2 * count - 2, "dataset", {"role": role})
            for count, name in enumerate(re.finditer(r"\[.+?\]", marked))
        ]
        yield Example(re.sub(r"[\[\]]", "", marked), spans)
