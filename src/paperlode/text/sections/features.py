"""What the model knows of a heading: its words, and its place among the standard titles of the paper."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from paperlode.text.sections.outline import Section, Title

_LONGEST = 14  # words
# Words that act alike, so that the rarer ones share the weight of the commoner.
_CUES = re.compile(
    r"""\b(?: (?P<earlier>(related|previous|prior|existing|earlier)\ (work|stud|research|approach)|literature)
    | (?P<background>background|preliminar) | (?P<trial>experiment|evaluation|empirical|results?\b|performance|ablation)
    | (?P<closing>conclu|future|outlook|limitations|implications|open\ (question|problem)|perspectives|lessons)
    | (?P<design>approach|algorithm|architecture|framework|implementation|design|formulation|definition|proposed)
    | (?P<protocol>participants|procedure|statistic|assay|preparation|collection|extraction|measures|materials)
    | (?P<claim>(is|are|does|not|induces|inhibits|promotes|reveals?|increases|reduces|regulates|requires|shows)\b) )""",
    re.VERBOSE,
)


def word_features(words: tuple[str, ...]) -> list[str]:
    words = words[:_LONGEST]
    return [
        f"length={len(words)}",
        *(f"word={word[:7]}" for word in words),
        *(f"cue={cue.lastgroup}" for cue in _CUES.finditer(" ".join(words))),
        *(f"ending={word[-3:]}" for word in words if len(word) > 4),
        *(f"pair={first[:7]} {second[:7]}" for first, second in pairwise(("^", *words, "$"))),
    ]


def place_features(sections: Sequence[Section]) -> Iterator[list[str]]:
    standard = [None if section.continues else _landmark(section.title) for section in sections]
    before = list(accumulate(standard, _newer, initial="start"))
    after = list(accumulate(reversed(standard), _newer, initial="end"))[::-1]
    present = " ".join(name for name in ("related_work", "method", "result", "discussion") if name in standard)
    for index, section in enumerate(sections):
        around, fifth = f"{before[index]} {after[index + 1]}", 5 * index // len(sections)
        if standard[index]:
            yield [f"standard={standard[index]}"]
            continue
        yield [
            f"before={before[index]}",
            f"after={after[index + 1]}",
            f"around={around}",
            f"around={around} with={present}",
            f"around={around} fifth={fifth}",
            f"fifth={fifth} top={section.is_top}",
            f"fifth={fifth} with={present}",
            f"before={before[index]} long={len(sections) > 9} discussion={'discussion' in present}",
            f"first={min(index, 2)} last={min(len(sections) - index, 3)}",
        ]


def transition_feature(previous_class: str) -> str:
    return f"previous={previous_class}"


def _landmark(title: Title) -> str | None:
    """Papers with a plain "Discussion" are laid out unlike those that end in conclusions."""
    return "discussion" if title.words == ("discussion",) else title.standard


def _newer(known: str, name: str | None) -> str:
    return name or known
