"""Last corrections to a name's edges, and the places where no name can be."""

import re

from paperlode.mentions.tagging.names import Name

_GLUED_WORD = re.compile(r"(?:the|using|with|by|via|and|from|of|software|program)(?=[A-Z]\w\w)|in(?=[A-Z]{4})")
_LOOSE_END = re.compile(r"(?:\s*[(\[][^)\]]*|['’]s|[\s,;:/-]+)$")
_IN_ADDRESS = re.compile(r"(?://|www\.|@)[^\s),;]*$")
_ADDRESS_REACH = 80
_CITED_AUTHOR = re.compile(r" et\.? al\b")


def tidied(name: Name, text: str) -> Name | None:
    """The name without a word glued to its front or a loose end. None for an author, or a part of an address."""
    start, end = name.start, name.end
    if glued := _GLUED_WORD.match(text, start, end):
        start = glued.end()
    if loose := _LOOSE_END.search(text, start, end):
        end = loose.start()
    if _CITED_AUTHOR.match(text, end) or _IN_ADDRESS.search(text, max(start - _ADDRESS_REACH, 0), start):
        return None
    return Name(start, end, name.kind, name.score) if _is_name(text[start:end]) else None


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and text.count("(") == text.count(")") and (text[0].isalnum() or text[0] == ".")
