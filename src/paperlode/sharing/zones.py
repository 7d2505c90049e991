"""The stretches of a paper that an availability heading opens, whether or not the reader saw it as a heading."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from paperlode.paper import Block, Paper

LENGTH_LIMIT = 3000  # the end of a statement is not always marked
BLOCK_LIMIT = 5

_THING = r"(?:data(?:\ ?sets?)?|(?:source\ |computer\ )?codes?|software|materials?|resources?|scripts?|models?)"
_THINGS = rf"(?:(?:research|supporting|sequence|the)\ )?{_THING}(?:(?:,?\ and\ |,?\ |\ ?[&/]\ ?){_THING}){{0,3}}"
_HEADING = rf"""(?i:
    (?: {_THINGS}\ (?:availability|accessibility|sharing|deposition|archiving)
        (?:\ and\ (?:sharing|deposition|{_THING}))?
      | (?:availability|accessibility|deposition)\ of\ {_THINGS}
      | (?:(?:nucleotide\ )?(?:sequence|data(?:base)?)\ )?accession\ (?:numbers?|codes?)
      | open\ practices | availability\ and\ implementation | data\ access\ statement
    )(?:\ (?:statements?|information|section))?+)"""
_WHOLE_HEADING = re.compile(
    rf"[\W\d]{{0,8}}(?:{_HEADING}|(?i:open\ research|(?:underlying|open)\ data|data\ access))\W{{0,3}}", re.VERBOSE
)
_RUN_IN = re.compile(
    rf"""(?=[A-Z]){_HEADING}
    (?: \ ?[:.]\ ?(?=\S) | \s?(?=[A-Z](?:[a-z/ ]|[A-Z]{{1,6}}[ -])) | (?=http) | (?<=ity|ent)(?=[a-z]{{2}}) )""",
    re.VERBOSE,
)
_OPENING = re.compile(rf"{_HEADING}(?:\ ?[:.]\ ?|\ (?=(?:the|all|this|these|raw|data|our|no|we|not)\b))", re.VERBOSE)
_NEXT_NAMES = (
    r"acknowledge?ments?|funding(?: information| statement| sources?)?|(?:competing|conflicts? of) interests?"
    r"(?: statement)?|declarations?(?: of (?:competing |conflicting )?interests?)?|authors?['’]?s?['’]? contributions?"
    r"|ethic(?:s|al) (?:approval|statement|declarations?)|consent for publication|disclosures?|abbreviations|references"
    r"|supplementa(?:ry|l) (?:materials?|information)|supporting information|orcid(?: ids?)?|publisher['’]s note"
    r"|action editor|informed consent statement|institutional review board statement"
    r"|author (?:details|information|declarations)"
)
_NEXT_HEADING = re.compile(
    rf"(?=[A-Z])(?:(?<=\S)(?<![(\[/-])(?i:{_NEXT_NAMES})|(?<=\. )(?i:{_NEXT_NAMES})(?=:| [A-Z][a-z]+ )"
    rf"|(?i:{_NEXT_NAMES})(?=[A-Z][a-z])|Notes? ?1\.|Open [Aa]ccess ?This)"
)
_CODE = re.compile(r"code(?<!accession code)|software|script|implementation", re.I)
_DATA = re.compile(r"data|accession|practices|research|resource", re.I)


class Zone(NamedTuple):
    heading_start: int  # equal to `start` when the heading is a block of its own
    start: int
    end: int
    heading: str

    @property
    def subjects(self) -> tuple[str, ...]:
        """What the heading announces."""
        return tuple(name for name, words in (("data", _DATA), ("code", _CODE)) if words.search(self.heading))


def find_zones(paper: Paper, with_heading_words: Collection[Block]) -> dict[Block, list[Zone]]:
    """The zones of each block that has any, in order."""
    announcing = {
        index
        for index, heading in enumerate(paper.headings)
        if len(heading.text) < 80 and _WHOLE_HEADING.fullmatch(" ".join(heading.text.split()))
    }
    zones, blocks_under = {}, Counter[int]()
    for block in paper.blocks if announcing else with_heading_words:
        openings = list(_run_in_headings(paper.text, block)) if block in with_heading_words else []
        if block.heading in announcing and block.kind in ("paragraph", "back_matter"):
            blocks_under[block.heading] += 1
            if blocks_under[block.heading] <= BLOCK_LIMIT and not (openings and openings[0][0] == block.start):
                openings.insert(0, (block.start, block.start, paper.headings[block.heading].text))
        if openings:
            limits = [*(opening[0] for opening in openings[1:]), block.end]
            zones[block] = [_zone(paper.text, *each, limit) for each, limit in zip(openings, limits, strict=True)]
    return zones


def _run_in_headings(text: str, block: Block) -> Iterator[tuple[int, int, str]]:
    position = block.start
    if opening := _OPENING.match(text, position, block.end):
        yield position, opening.end(), opening[0]
        position = opening.end()
    for heading in _RUN_IN.finditer(text, position, block.end):
        opens_sentence = not re.search(r"[a-z,] $", text[max(heading.start() - 2, block.start) : heading.start()])
        is_glued = heading[0][-1].isalpha()
        is_label = "accession" in heading[0].lower() and not is_glued and heading.start() > block.start
        if (opens_sentence or is_glued or ":" in heading[0]) and not is_label:
            yield heading.start(), heading.end(), heading[0]


def _zone(text: str, heading_start: int, start: int, heading: str, limit: int) -> Zone:
    limit = min(limit, start + LENGTH_LIMIT)
    following = _NEXT_HEADING.search(text, min(start + 2, limit), limit)
    return Zone(heading_start, start, following.start() if following else limit, heading)
