"""What a flat list of headings still shows of a paper's outline: numbers, standard titles and back matter."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from paperlode.paper import Heading
from paperlode.text.back_matter import is_back_matter_heading

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4}\.?|[IVX]{1,4}\.) +(?:\| )?(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+")
_STANDARD_TITLES = re.compile(
    r"""(?P<introduction>(general\ )?introduction(\ and\ \w+)?|introducci[oó]n|introdução|einleitung|pendahuluan)
    | (?P<related_work>(background\ and\ )?(related|previous|prior)\ (works?|research|studies|literature)
        | literature\ (review|survey)|review\ of\ (the\ |related\ )?literature|state\ of\ the\ art)
    | (?P<method>((online|star|research|experimental|general)\ |(materials?|patients?|subjects?|data)\ (and\ )?)?
        method(s|ology)?(\ and\ (materials?|analysis|data))?|experimental\ (procedures|section)
        | (materia\w+\ [ey]\ )?métodos?|metodología?|metodologia|metode(\ penelitian)?)
    | (?P<result>(experimental\ |empirical\ |experiments?\ and\ )?results?(\ and\ (discussions?|analysis))?|experiments
        | findings|resultados(\ [ey]\ discus\w+)?|ergebnisse|hasil(\ dan\ pembahasan)?)
    | (?P<conclusion>(general\ |summary\ and\ )?(discussions?|conclusions?)(\ and(\ \w+){1,2})?|concluding\ remarks
        | discusi[oó]n|discussão|conclusi[oó]n(es)?|conclus(ão|ões)|diskussion|kesimpulan)""",
    re.VERBOSE,
)
_OUTSIDE_THE_BODY = re.compile(
    r"appendi(?:x|ces)|annex(?:es?)?\b|supplement(?:ary|al|$)|figure legends|general terms|index terms"
    r"|(?:\w+ )?(?:categories and subject|key ?words(?: and|$))"
)
_ALSO_IN_METHODS = re.compile(r"ethic|consent")


class Title(NamedTuple):
    words: tuple[str, ...]
    standard: str | None  # the class that a title such as "Materials and Methods" names
    outside: str | None  # the class of a heading that is not in the body


class Section(NamedTuple):
    """A heading of the body."""

    position: int  # among all headings
    title: Title
    is_top: bool  # numbered, and at the top level
    continues: bool  # numbered as a part of the section before it


def split_number(heading: Heading) -> Heading:
    """With the number taken out of the text, and without its last full stop."""
    text, number = heading
    if not number and (match := _NUMBER.match(text)):
        text, number = text[match.end() :], match[1]
    return Heading(text, (number or "").rstrip(". ") or None)


@functools.lru_cache(maxsize=4096)
def read_title(text: str) -> Title:
    words = tuple(_WORD.findall(text.lower().replace("&", " and ")))
    phrase = " ".join(words)
    standard = _STANDARD_TITLES.fullmatch(phrase)
    is_other = is_back_matter_heading(text) or _OUTSIDE_THE_BODY.match(phrase)
    return Title(
        words, standard and standard.lastgroup, "abstract" if phrase == "abstract" else "other" if is_other else None
    )


def body_sections(headings: Sequence[Heading]) -> list[Section]:
    """The headings that are not back matter. One on ethics is a part of the methods if the body goes on after it."""
    numbered = [split_number(heading) for heading in headings]
    titles = [read_title(heading.text) for heading in numbered]
    last = max((index for index, title in enumerate(titles) if not title.outside), default=-1)
    sections: list[Section] = []
    top, top_index = None, 0
    for position, ((text, number), title) in enumerate(zip(numbered[: last + 1], titles, strict=False)):
        if title.outside and not _ALSO_IN_METHODS.search(text.lower()):
            continue
        first, _, rest = (number or "").partition(".")
        continues = bool(rest.strip("0")) and first == top
        if continues:  # and so do the headings without a number since the last one with
            sections[top_index + 1 :] = [section._replace(continues=True) for section in sections[top_index + 1 :]]
        if first:
            top, top_index = first, len(sections)
        sections.append(Section(position, title, bool(first) and not rest.strip("0"), continues))
    return sections
