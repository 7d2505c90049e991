"""Last corrections to a name's edges, and the places where no name can be."""

import re

from paperlode.mentions.tagging.names import Name

_GLUED_WORD = re.compile(r"(?:the|using|with|by|via|and|from|of|software|program)(?=[A-Z]\w\w)|in(?=[A-Z]{4})")
_LOOSE_END = re.compile(r"(?:\s*[(\[][^)\]]*|['’]s|[\s.,;:/-]+)$")
_DEFINITION = re.compile(r"([^()]+\s[^()]+?) ?\( ?([A-Z][^()\s]+) ?\)")
_IN_ADDRESS = re.compile(r"(?://|www\.|@)[^\s),;]*$")
_LOOK_BACK, _LONGEST_NAME = 80, 150  # characters
_LANGUAGE = "(?:English|Chinese|German|French|Spanish|Japanese|Arabic|Russian|Czech|Italian|Dutch)"
_NO_NAME = re.compile(  # what kind of thing it is, its language or its maker
    r"(?i:data ?(?:base|set)?s?|corpus|treebanks?|software|tool(?:box|kit)?s?|packages?|programs?|scripts?|code)"
    rf"|{_LANGUAGE}(?:(?:\W+|-to-){_LANGUAGE})?|Google|Amazon|Microsoft|IBM|Adobe|Apple|Stanford|NCBI|LDC"
)
_PLATFORM = re.compile(r"(?<=\bfor )(?:Windows|Mac(?:intosh)?)")  # "SPSS for Windows" is one program
_INITIAL = re.compile(r"[A-Z]\. ?[A-Z]")
_BEFORE_PROGRAM = re.compile(r"\b(?:in|using|with|for|and|software|language|environment|package|program) $")
_CITED_AUTHOR = re.compile(r" et\.? al\b")


def split_definition(name: Name, text: str) -> list[Name]:
    """Two names for a span that holds both forms: "European Social Survey (ESS)"."""
    is_short = name.end - name.start <= _LONGEST_NAME
    if is_short and (forms := _DEFINITION.fullmatch(text, name.start, name.end)):
        return [Name(*forms.span(form), name.kind, name.score) for form in (1, 2)]
    return [name]


def tidied(name: Name, text: str) -> Name | None:
    """The name without a word glued to its front or a loose end. None for what cannot be one."""
    start, end = name.start, name.end
    if end - start > _LONGEST_NAME:
        return None
    if glued := _GLUED_WORD.match(text, start, end):
        start = glued.end()
    if loose := _LOOSE_END.search(text, start, end):
        end = loose.start()
    if _PLATFORM.fullmatch(text, start, end) or _is_person(text, start, end):
        return None
    if _IN_ADDRESS.search(text, max(start - _LOOK_BACK, 0), start):
        return None
    return Name(start, end, name.kind, name.score) if _is_name(text[start:end]) else None


def _is_person(text: str, start: int, end: int) -> bool:
    """An author who is cited, or an initial: "R. Baer", but not "in R. Next"."""
    if end - start == 1 and _INITIAL.match(text, start):
        return not _BEFORE_PROGRAM.search(text, max(start - _LOOK_BACK, 0), start)
    return bool(_CITED_AUTHOR.match(text, end))


def _is_name(text: str) -> bool:
    is_whole = any(map(str.isalpha, text)) and text.count("(") == text.count(")")
    return is_whole and (text[0].isalnum() or text[0] == ".") and not _NO_NAME.fullmatch(text)
