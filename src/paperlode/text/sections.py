"""The part of a paper that each heading opens."""

from collections.abc import Sequence

from paperlode.paper import Heading

_CUES = {
    "introduction": "introduction",
    "related work": "related_work",
    "method": "method",
    "result": "result",
    "experiment": "result",
    "discussion": "conclusion",
    "conclusion": "conclusion",
}


def classify_headings(headings: Sequence[Heading]) -> list[str]:
    """The section class of each of a paper's headings, given in order."""
    classes, current = [], "other"
    for heading in headings:
        current = next((name for cue, name in _CUES.items() if cue in heading.text.lower()), current)
        classes.append(current)
    return classes
