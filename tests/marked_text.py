"""Papers written with their names in {braces} and their citations as <ref_id:text>."""

import re

from paperlode.mentions.description import Describer
from paperlode.paper import Block, Citation, Paper
from paperlode.resources import Resources
from paperlode.text.document import Document


def describe(marked, kind="software", catalog=None, footnotes=""):
    text, names, citations = "", [], []
    for plain, name, ref_id, marker in re.findall(r"([^{<]+)|\{(.+?)\}|<(\w+):(.+?)>", marked):
        if name:
            names.append((len(text), len(text) + len(name)))
        if marker:
            citations.append(Citation(len(text), len(text) + len(marker), ref_id))
        text += plain + name + marker
    blocks = [Block(0, len(text), "paragraph"), Block(len(text) + 1, len(text) + 1 + len(footnotes), "back_matter")]
    resources = Resources((("datasets" if kind == "dataset" else kind, catalog),) if catalog else ())
    paper = Paper("1", f"{text}\n{footnotes}", blocks, citations=citations)
    return Describer(kind, resources).describe(Document(paper), names)
