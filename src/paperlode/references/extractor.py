"""The rows of the `bibliography` table."""

from paperlode.extractors import Extract
from paperlode.references.entries import parse_entries
from paperlode.references.labeller import load_labeller
from paperlode.resources import Resources


def load(resources: Resources) -> Extract:
    labeller = load_labeller(resources.model_folder("references"))
    return lambda document: {"bibliography": parse_entries(document.text, document.paper.entries, labeller)}
