"""A pasted list of references, as one string for each."""

import re
import unicodedata
from itertools import groupby

_HEADING = re.compile(r"(?i)\W*(?:\d+\.? )?(?:references?(?: list| cited)?|bibliography|(?:works|literature) cited)\W*")
_NUMBER = re.compile(r"\[(\d{1,4})\]|\(?(\d{1,4})[.)](?!\d)|(\d{1,3})\s+(?=[^\W\d])|(\d{1,3})$")
_YEAR = re.compile(r"(?<![\w/.:–-])(?:1[89]|20)\d\d(?![\d/–-]|\.\d)")
_BULLET = re.compile(r"^(?:[•●▪◦*·]\s*|-\s+(?=\w))")
_MOST_WRAPPED_LINES = 8


def split_list(text: str) -> list[str]:
    """One reference a line, unless numbers in sequence or blank lines show that references run over several."""
    text = unicodedata.normalize("NFC", text)
    lines = [_BULLET.sub("", line.strip().strip("\ufeff\u200b")) for line in re.split(r"\r\n?|\n", text)]
    first = next((index for index, line in enumerate(lines) if line), None)
    if first is not None and _HEADING.fullmatch(lines[first]):
        del lines[first]
    blocks = [list(block) for is_text, block in groupby(lines, bool) if is_text]
    lines = [line for block in blocks for line in block]
    if numbered := _numbered(lines):
        return [" ".join(group) for group in numbered]
    if len(blocks) > 1:
        return [string for block in blocks for string in ([" ".join(block)] if _is_wrapped(block) else block)]
    return lines


def _numbered(lines: list[str]) -> list[list[str]] | None:
    """The lines of each reference, if the list is numbered without a gap from its first line on."""
    groups: list[list[str]] = []
    expected = None
    for line in lines:
        match = _NUMBER.match(line)
        number = int(match[match.lastindex or 0]) if match else None
        if number is not None and expected in (None, number):
            groups.append([line])
            expected = number + 1
        elif not groups or (number is not None and _YEAR.search(line) and len(line) > 40):
            return None
        else:
            groups[-1].append(line)
    return groups if len(groups) > 1 and all(_is_wrapped(group, years=2) for group in groups) else None


def _is_wrapped(lines: list[str], years: int = 1) -> bool:
    """Each reference has its own year, and one that is whole ends with a full stop."""
    dated = [line for line in lines if _YEAR.search(line)]
    whole = [line for line in lines if line.endswith(".") and line[0].isupper() and len(line) > 40]
    return len(lines) <= _MOST_WRAPPED_LINES * years and len(dated) <= years and (len(whole) < len(lines) or years > 1)
