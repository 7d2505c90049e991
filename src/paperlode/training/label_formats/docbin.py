"""spaCy's DocBin, as `spacy train` reads it. Spans are entities, and a span's `entity` is its knowledge base id."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from paperlode.errors import UsageError
from paperlode.training.label_formats.readings import Reading
from paperlode.training.label_formats.tags import english, tagged_tokens
from paperlode.training.span_files import Example, LabelledSpan


def write(path: Path, examples: Iterable[Example]) -> None:
    from spacy.tokens import DocBin

    DocBin(["ENT_IOB", "ENT_TYPE", "ENT_KB_ID"], store_user_data=True, docs=map(_as_doc, examples)).to_disk(path)


def _as_doc(example: Example) -> Any:
    from spacy.tokens import Doc
    from spacy.util import get_words_and_spaces

    tokens, _ = tagged_tokens(example)
    words, spaces = get_words_and_spaces([example.text[start:end] for start, end in tokens], example.text)
    doc: Any = Doc(english().vocab, words, spaces, user_data={"doc": example.doc, "section": example.section})
    doc.ents = [
        doc.char_span(span.start, span.end, span.label, span.extra.get("entity") or 0, alignment_mode="contract")
        for span in example.spans
    ]
    return doc


def read(path: Path) -> Iterator[Reading]:
    """A document without entities gives the spans of its span groups."""
    from spacy.tokens import DocBin

    try:
        docs = DocBin().from_disk(path).get_docs(english().vocab)
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is not a whole spaCy DocBin. Write it again.") from error
    for number, doc in enumerate(docs, 1):
        reading = Reading(Example(doc.text, doc=doc.user_data.get("doc"), section=doc.user_data.get("section")))
        for span in doc.ents or [span for group in doc.spans.values() for span in group]:
            extra = {"entity": span.kb_id_} if span.kb_id_ else {}
            reading.add(LabelledSpan(span.start_char, span.end_char, span.label_, extra), f"{path}, document {number}")
        yield reading
