"""Last corrections to a name's edges, and the places where no name can be."""

import re

from paperlode.catalogs.entity import is_ordinary
from paperlode.mentions.tagging.names import Name

_GLUED_WORD = re.compile(r"(?:the|using|with|by|via|and|from|of|software|program)(?=[A-Z]\w\w)|in(?=[A-Z]{4})")
_LOOSE_END = re.compile(r"(?:\s*[(\[][^)\]]*|['’]s|- ?(?:based|style|like)|[\s.,;:/-]+)$")
_DEFINITION = re.compile(r"([^()]+\s[^()]+?) ?\( ?([A-Z][^()\s]+) ?\)")
_IN_ADDRESS = re.compile(r"(?://|www\.|@)[^\s),;]*$")
_LOOK_BACK, _LONGEST_NAME = 80, 150  # characters
_LANGUAGE = "(?:English|Chinese|German|French|Spanish|Japanese|Arabic|Russian|Czech|Italian|Dutch)"
_NO_NAME = re.compile(  # what kind of thing it is, its part or label, its language, its maker
    r"(?i:data ?(?:base|set)?s?|corpus|treebanks?|software|tool(?:box|kit)?s?|packages?|programs?|scripts?|code)"
    r"|(?i:train(?:ing)?|test|dev|small|large)|[DV]\d|v\d\.\d|\d+[kK]|(?:En|EN)\W[A-Z][a-zA-Z]|[A-Z][a-zA-Z]\W(?:En|EN)"
    rf"|{_LANGUAGE}(?:(?:\W+|-to-){_LANGUAGE})?|Google|Amazon|Microsoft|IBM|Adobe|Apple|Stanford|NCBI|LDC"
)
_PLATFORM = re.compile(r"(?<=\bfor )(?:Windows|Mac(?:intosh)?)")  # "SPSS for Windows" is one program
_INITIAL = re.compile(r"[A-Z]\. ?[A-Z]")
_BEFORE_PROGRAM = re.compile(r"\b(?:in|using|with|for|and|software|language|environment|package|program) $")
_LICENCE_AFTER, _LICENCE_BEFORE = re.compile(r"[ v\d.-]{0,8}[lL]i(?:- )?cen[cs]e\b"), re.compile(r"\b[lL]icen[cs]e $")
_FOREIGN_WORD = re.compile(r"\b(?:de|que|ao|à|às|d[ao]s?|em|para|não|mais|e|l[aeo]s|el|und|der|die|une|est) ")
_SOFTWARE_CUE = re.compile(
    r"(?i:packag|function|soft|librar|version|tool|program|command|script|code|module|parser|tagger|spreadsheet"
    r"|using|implement|microsoft|http)|\b(?:R|MS|v\.? ?\d)\b"
)
_CITED_AUTHOR = re.compile(r" et\.? al\b")


def split_definition(name: Name, text: str) -> list[Name]:
    """Two names for a span that holds both forms: "European Social Survey (ESS)"."""
    is_short = name.end - name.start <= _LONGEST_NAME
    if is_short and (forms := _DEFINITION.fullmatch(text, name.start, name.end)):
        return [Name(*forms.span(form), name.kind, name.score) for form in (1, 2)]
    return [name]


def tidied(name: Name, text: str, is_ambiguous: bool = False) -> Name | None:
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
    if name.kind == "software" and (_is_licence(text, start, end) or _is_plain_word(text, start, end, is_ambiguous)):
        return None
    return Name(start, end, name.kind, name.score) if _is_name(text[start:end]) else None


def _is_person(text: str, start: int, end: int) -> bool:
    """An author who is cited, or an initial: "R. Baer", but not "in R. Next"."""
    if end - start == 1 and _INITIAL.match(text, start):
        return not _BEFORE_PROGRAM.search(text, max(start - _LOOK_BACK, 0), start)
    return bool(_CITED_AUTHOR.match(text, end))


def _is_licence(text: str, start: int, end: int) -> bool:
    return bool(_LICENCE_AFTER.match(text, end) or _LICENCE_BEFORE.search(text, max(start - 10, 0), start))


def _is_plain_word(text: str, start: int, end: int, is_ambiguous: bool) -> bool:
    """An ordinary word in lower case ("excel at"), or a word of another language, with no talk of software nearby."""
    word, nearby = text[start:end].rsplit(" ", 1)[-1], text[max(start - _LOOK_BACK, 0) : end + _LOOK_BACK]
    if not (word.isalpha() and word[1:].islower()):
        return False
    is_plain = (word.islower() and (is_ambiguous or is_ordinary(word))) or len(_FOREIGN_WORD.findall(nearby)) >= 3
    return is_plain and not _SOFTWARE_CUE.search(nearby)


def _is_name(text: str) -> bool:
    is_whole = any(map(str.isalpha, text)) and text.count("(") == text.count(")")
    return is_whole and (text[0].isalnum() or text[0] == ".") and not _NO_NAME.fullmatch(text)
