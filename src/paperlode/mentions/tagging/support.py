"""A dataset whose name is also a word ("Kinetics", "RACE") counts only where the paper once treats it as a dataset."""

import re
from collections.abc import Collection, Sequence

from paperlode.mentions.tagging.names import Name

_REACH = 80  # characters on each side
_OF_DATA = re.compile(
    r"(?i)data|corp(?:us|ora)|benchmark|treebank|survey|cohort|regist|annotat|ontolog|\bterms?\b|\btasks?\b|https?:"
    r"|\b(?:pre-?)?train|\btest sets?\b|(?:evaluat\w+|tested|results|performance|experiments|accuracy) on\b"
    r"|deposit|download|accession|retriev|\bsearch|quer(?:y|ied)|enrich"
)
_TAKEN_AS_SOURCE = re.compile(r"\b(?:use[ds]?|from|against) (?:the )?$")
_CITATION = re.compile(r"\s?(?:\[\s?\d|\(\s?[A-Z][\w-]+ (?:et al|and |& ))")


def supported(names: Sequence[Name], text: str, ambiguous: Collection[tuple[int, int]]) -> list[Name]:
    """`ambiguous` are the places where a catalogue's name may well mean something else."""
    datasets = sorted(name for name in names if name.kind == "dataset")
    doubted, vouched_for = set(), set()
    for index, name in enumerate(datasets):
        if name[:2] in ambiguous and (spelling := text[name.start : name.end]) not in vouched_for:
            doubted.add(spelling)
            if _has_sign(name, text, datasets[max(index - 2, 0) : index + 3]):
                vouched_for.add(spelling)
    unsupported = doubted - vouched_for
    return [name for name in names if name.kind != "dataset" or text[name.start : name.end] not in unsupported]


def _has_sign(name: Name, text: str, neighbours: Sequence[Name]) -> bool:
    start, end, spelling = max(name.start - _REACH, 0), name.end + _REACH, text[name.start : name.end]
    others = (each for each in neighbours if spelling not in text[each.start : each.end])
    is_listed = any(start <= each.end <= name.start or name.end <= each.start <= end for each in others)
    is_introduced = _TAKEN_AS_SOURCE.search(text, start, name.start) or _CITATION.match(text, name.end)
    return bool(is_listed or is_introduced or _OF_DATA.search(text, start, end))
