"""Headings of back matter, also where they are stuck to a sentence ("Data AvailabilityData are in GEO.FundingNone")."""

import re
from collections.abc import Iterator

_SHARED = r"(?:(?:source |research |supporting )?data(?:sets?)?|(?:source )?codes?|materials?|software|resources?)"
_SHARED_LIST = rf"{_SHARED}(?:(?:,? and |, | & |/)(?:supporting )?{_SHARED}){{0,3}}"
_SUFFIX = r"(?: (?:statements?|declarations?|disclosures?|information))?"
# These are headings wherever a sentence could start.
_CLEAR = (
    rf"{_SHARED_LIST} (?:availability|accessibility|sharing|deposition|archiving)(?: and (?:access|sharing))?",
    rf"(?:availability|accessibility) of (?:the )?{_SHARED_LIST}",
    r"availability and (?:implementation|requirements)",
    r"data (?:access|sharing plan) statement",
    r"open (?:practices|science|research|data) (?:statement|disclosure)s?",
    r"acknowledge?ments?(?: (?:and|&) (?:funding|disclosures?)(?: of funding)?)?",
    r"(?:(?:declarations?|disclosures?|statement) of )?(?:potential )?"
    r"(?:conflicts? of|conflicting|competing(?: financial)?|duality of) interests?",
    r"(?:declarations?|disclosures?) of interests?",
    r"(?:credit )?author(?:ship|s['’]?|['’]s)? (?:contributions?|statement)",
    r"authors?['’]? (?:details|information)",
    r"funding(?: sources?|/ ?support)?|role of the funding source|sources? of funding|financial disclosures?",
    r"ethic(?:s|al) (?:approval|statement|declarations?)(?: and (?:informed )?consent(?: to participate)?)?",
    r"compliance with ethical standards|institutional review board statement|informed consent statement",
    r"(?:patient )?consent (?:for publication|to (?:participate|publish))",
    r"provenance and peer review|publisher['’]s note",
)
# These also open ordinary sentences, so they need a colon or a sentence stuck to them.
_UNCLEAR = (
    r"(?:electronic )?(?:supplementa(?:ry|l)|supporting|additional) (?:materials?|information|data|files?)",
    r"accession (?:codes|numbers)|data (?:access|citation|records)|availability",
    r"open (?:practices|science|research|access|data)",
    r"(?:list of )?abbreviations|declarations?|disclosures?|disclaimer|contribut(?:ors|ions)",
    r"(?:foot|end)notes|orcid(?: ids?)?",
    r"financial support|grant(?:s| support| information)|informed consent",
    r"reporting summary|trial registration",
)
_PHRASE = rf"(?i:(?:(?P<clear>{'|'.join(_CLEAR)})|{'|'.join(_UNCLEAR)}){_SUFFIX})"
_OPENER = (
    r"(?:(?:The|This|These|There|We|Our|All|Please|Here|Each) [\w(]|None\b|Not (?:applicable|required)"
    r"|(?:In|For|To|As) (?:the|this|our|all|order) )"
)
_KNOWN_HEADING = re.compile(
    rf"""{_PHRASE.replace(" ", "[ ]")}
    (?: (?P<glued>(?<=[a-z])(?=[A-Z0-9•"“(\[]|https?:)
        |(?=[A-Z][a-z]|A[ ][a-z]|AUTHOR|FUNDING|DATA|CONFLICT|[A-Z]\.[ ]?[A-Z]))
      | (?P<colon>[ ]?:) | \.(?=\s*[A-Z]|\s*\Z) | (?=\s*\Z|\s+[A-Z](?:[A-Za-z.]|[ ][a-z])) )""",
    re.VERBOSE,
)
_FIRST_LETTERS = re.compile(  # of all the headings above: a search for these is ten times as fast
    r"A(?i:cce|ckn|vai|uth|bbr|ddi)|C(?i:ode|omp|on[fst]|red)|D(?i:ata|ecl|isc|ual)|E(?i:thi|lec|ndn)|F(?i:und|ina|oot)"
    r"|G(?i:ran)|I(?i:nst|nfo)|L(?i:ist)|M(?i:ate)|O(?i:pen|rci)|P(?i:ote|ati|rov|ubl)|R(?i:es[eo]|ole|epo)"
    r"|S(?i:our|upp|oft|tat)|T(?i:ria)"
)
_SENTENCE_CAN_START = re.compile(r'(?:\A|\n|[.!?]["”)]?)\s*\Z')
_POINTS_TO_A_SECTION = re.compile(r"(?:\b(?:the|see|in|under|our|section|and|of|for|a|an) |[(\"“‘])\Z", re.IGNORECASE)
_STUCK_SENTENCE = re.compile(rf"[a-z]{_OPENER}")
_HEADING_BEFORE = re.compile(r"(?:\A|(?<=[.\n]))[A-Z][\w'’&/-]*(?: [\w'’&/-]+){0,6}(?<=[a-z]{3})\Z")
_LONGEST_HEADING = 80
_WHOLE_HEADING = re.compile(
    rf"{_PHRASE}|(?i:references?(?: cited| and notes)?|bibliography|literature cited|works cited|notes?|key ?words)"
)
_ALSO_IN_THE_BODY = ("contributions", "data records", "grants", "open data", "open science", "open access")
_END_OF_ADDRESS = re.compile(
    rf"""(?:https?://|www\.)[^\s,;]{{4,200}}?
    (?: (?<=[A-Za-z/])(?P<number>[1-9]\d?)(?=\ ?https?://|\ ?{_OPENER.replace(" ", "[ ]")})
      | (?<![=?])(?<!\d{{8}}/)(?=https?://) | (?<=[a-z0-9/])(?={_OPENER.replace(" ", "[ ]")}) )""",
    re.VERBOSE,
)


def is_back_matter_heading(heading: str) -> bool:
    words = heading.strip(" .:")
    return _WHOLE_HEADING.fullmatch(words) is not None and words.lower() not in _ALSO_IN_THE_BODY


def known_headings(text: str, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """For each usual heading of back matter in text[start:end]: its start, its end, and where its section starts."""
    done = start
    for candidate in _FIRST_LETTERS.finditer(text, start, end):
        if candidate.start() >= done and (match := heading_at(text, candidate.start(), done, end)):
            done = match.end()
            yield match.start(), match.start() + len(match[0].rstrip(" .:")), done


def heading_at(text: str, position: int, start: int, end: int) -> re.Match[str] | None:
    """The usual heading at a position of text[start:end], if what stands around it shows that it is one."""
    match = _FIRST_LETTERS.match(text, position) and _KNOWN_HEADING.match(text, position, end)
    if not match:
        return None
    is_marked = match["glued"] is not None or match["colon"] is not None
    before = text[max(start, position - 12) : position]
    if _SENTENCE_CAN_START.search(before):
        return match if match["clear"] or is_marked else None
    if _POINTS_TO_A_SECTION.search(before):
        return None
    if before[-1] != " ":  # stuck to the text before it, unless both are one name ("NIHFunding")
        is_name = before[-1].isupper() and not (is_marked and len(match[0]) > len("Funding:"))
        return match if (match["clear"] or (is_marked and " " in match[0])) and not is_name else None
    return match if match["clear"] and (is_marked or "availability" in match[0].lower()) and " " in match[0] else None


def unusual_headings(text: str, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Likewise for any few words that have a sentence stuck to them ("Proof of the lemmaWe first show")."""
    for match in _STUCK_SENTENCE.finditer(text, start, end):
        stop = match.start() + 1
        left = max(start, stop - _LONGEST_HEADING)
        heading = _HEADING_BEFORE.search(text[left:stop])
        if heading and (heading.start() or left == start):
            yield left + heading.start(), stop, stop


def ends_of_addresses(text: str, start: int, end: int, *, in_footnotes: bool) -> Iterator[int]:
    """Where the next footnote's number, another address or a sentence is stuck to a web address."""
    for match in _END_OF_ADDRESS.finditer(text, start, end):
        yield match.start("number") if match["number"] and in_footnotes else match.end()
