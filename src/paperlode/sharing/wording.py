"""A passage as words and concepts, which is all that the classifiers see: no letter case, and no commas."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from paperlode.sharing.addresses import is_code_host
from paperlode.sharing.passages import Passage
from paperlode.text.urls import Address

_LEXICON = {
    "DATA": "data dataset datasets sequences reads coordinates corpus corpora annotations recordings measurements "
    "datafiles metadata genotypes alignments spectra transcripts lexicon treebank statistics microarray microarrays",
    "CODE": "code codes scripts script software implementation implementations package toolkit toolbox pipeline "
    "program programs tool tools notebooks notebook library sourcecode syntax codebase plugin",
    "MATERIAL": "materials stimuli preregistration preregistered preregistrations registered protocol protocols "
    "questionnaire questionnaires plasmids reagents strains plan plans demo preprint",
    "OWN": "we our us this_study new newly novel original here herein generated produced reported presented",
    "SUPPORT": "support supporting supports underlying underpinning reproduce replicate replication findings",
    "DEPOSIT": "deposited deposit deposition submitted uploaded archived lodged posted stored released release share "
    "shared hosted assigned placed distribute",
    "OBTAIN": "downloaded retrieved obtained extracted taken acquired collected sourced derived gathered drawn came",
    "USE": "used using use utilized utilised employed based searched search queried compared comparison aligned mapped "
    "template replacement docked superimposed superposed blast against reference reanalyzed reanalysed adapted",
    "PRIOR": "previously published existing previous prior earlier known others external third secondary originally "
    "their his her et_al <citation>",
    "AVAILABLE": "available accessible accessed found access downloadable download availability avail viewed "
    "can_be_had are_in",
    "OPEN": "publicly publically freely openly public open free online",
    "REQUEST": "request requests requested requesting contact contacting inquiries enquiries asking demand email",
    "AUTHOR": "author authors corresponding correspondence investigator investigators <email>",
    "NOT": "not no cannot unable none neither nor unavailable",
    "FUTURE": "will would shall soon future intend planned pending once later upon_publication being",
    "ARTICLE": "manuscript article paper text supplementary supplemental supplement appendix tables table figures "
    "additional_file supporting_information source_data",
    "INSIDE": "included within contained provided attached shown listed given",
    "RESTRICT": "restrictions restricted privacy confidential confidentiality ethical consent legal sensitive "
    "proprietary license licence controlled protected",
    "APPLY": "application apply approval approved committee agreement permission qualified eligible criteria",
    "LABEL": "accession accessions id ids identifier identifiers entry entries number numbers doi accession_code",
    "STORE": "repository repositories archive database databases server portal website site page",
    "REST": "other further additional remaining",
    "INAPPLICABLE": "applicable n_a na",
}
CONCEPTS = {word: concept for concept, words in _LEXICON.items() for word in words.split()}
CONCEPTS |= {mark: mark[1:-1].upper() for mark in ("<url>", "<code_host>", "<repository>", "<record>", "<controlled>")}
MARKS = frozenset(("<record>", "<repository>", "<controlled>"))  # what stands in place of a hit
VERBS = frozenset(("DEPOSIT", "OBTAIN", "AVAILABLE", "USE"))

_WORD = re.compile(
    r"""(?P<this_study>(?:this|(?:the\ )?(?:present|current))\ (?:study|work|research|publication|report|project)\b)
    |(?P<can_be_had>(?:can|may)\ (?:also\ )?be\ (?:freely\ )?(?:downloaded|obtained|retrieved))
    |(?P<are_in>(?:are|is)\ (?:in|on|at)\ (?:the\ )?$)  # before a hit or an address, where a stretch of words ends
    |(?P<et_al>et\ al\b)
    |(?P<upon_publication>(?:(?:up)?on|after|following)\ (?:\w+\ )?(?:publication|acceptance))
    |(?P<data_analysis>data\ (?:analys[ie]s|(?:pre)?processing|cleaning|collection|exclusions?)\b)
    |(?P<accession_code>(?:(?<=accession\ )|(?<=pdb\ )|(?<=entry\ )|(?<=id\ )|(?<=access\ )|(?<=under\ ))codes?\b)
    |(?P<additional_file>additional\ files?)|(?P<supporting_information>supporting\ (?:information|files?))
    |(?P<source_data>source\ data)|(?P<n_a>n/a\b)|(?P<_email>[\w.]{1,40}@[\w.-]{1,60})
    |(?P<_citation>\[\d[\d, -]{0,20}\]|(?:19|20)\d\d[a-z]?(?=[);]))
    |[^\W\d_]+(?:-\ (?!and|or)[a-z]+)?|(?P<_number>\d+(?:\.\d+)*)|[;.]""",
    re.VERBOSE,
)
# A citation right after a repository's name credits the repository, and is no sign of reuse.
_CREDIT = re.compile(r" ?\([\w-]{2,20} (?:et al\.?|and [\w-]{2,20}),? \d{4}\)| ?\[\d{1,3}\]")
_DOMAINS = frozenset(("gov", "int", "edu", "ac", "org", "com", "doi", "google"))
_CLAUSE_OPENERS = frozenset((";", ".", "and", "but", "while", "whereas", "although", "however"))
_AUXILIARIES = frozenset(("is", "are", "was", "were", "has", "have", "can", "will", "cannot", "may", "we"))


class Wording(NamedTuple):
    words: list[str]
    offsets: list[int]

    @property
    def concepts(self) -> list[str]:
        return [CONCEPTS[word] for word in self.words if word in CONCEPTS]

    def part(self, start: int, end: int) -> "Wording":
        return Wording(self.words[start:end], self.offsets[start:end])

    def clauses(self) -> list["Wording"]:
        """Cut where a second statement begins: "reads were deposited in A | and the genome was taken from B"."""
        cuts, has_verb, opener = [0], False, 0
        for index, word in enumerate(self.words):
            if has_verb and word in _CLAUSE_OPENERS and not (opener and word == "and"):
                opener = index
            elif word in _AUXILIARIES and opener:
                if index - opener > 1 or word == "we" or self.words[opener] != "and":
                    cuts.append(opener)
                    has_verb = False
                opener = 0
            elif CONCEPTS.get(word) in ("DEPOSIT", "OBTAIN", "AVAILABLE"):
                has_verb, opener = True, 0
        return [self.part(start, end) for start, end in pairwise([*cuts, len(self.words)])]


def concepts_of(words: Sequence[str]) -> list[str]:
    """Those of the words themselves, without the hits among them."""
    return [CONCEPTS[word] for word in words if word in CONCEPTS and word not in MARKS]


def joined(parts: Sequence[Wording]) -> Wording:
    return Wording([word for part in parts for word in part.words], [at for part in parts for at in part.offsets])


def read_words(text: str, start: int, end: int) -> Wording:
    words, offsets = [], []
    lowered = text[start:end].replace("İ", "I").lower()  # the one letter whose lower case is longer
    for match in _WORD.finditer(lowered):
        name = match.lastgroup
        if name is None:
            words.append(match[0].replace("- ", "").replace("ﬁ", "fi"))
        else:
            words.append(f"<{name[1:]}>" if name[0] == "_" else name)
        offsets.append(start + match.start())
    return Wording(words, offsets)


def read_passage(text: str, passage: Passage) -> Wording:
    """The passage's words, with a mark in place of each address, repository and accession."""
    marks = {each.start: (each.end, _address_words(each)) for each in passage.addresses}
    for hit in passage.hits:
        mark = "<record>" if hit.accession else "<repository>"
        credit = None if hit.accession else _CREDIT.match(text, hit.end, passage.end)
        end = max(credit.end() if credit else hit.end, marks.get(hit.start, (0, []))[0])
        marks[hit.start] = end, ["<controlled>" if hit.repository.access == "controlled" else mark]
    parts, position = [], passage.start
    for start, (end, words) in [*sorted(marks.items()), (passage.end, (passage.end, []))]:
        if start >= position:
            part = read_words(text, position, start)
            parts += [part, Wording(words, [start] * len(words))]
        position = max(position, end)
    return joined(parts)


def _address_words(address: Address) -> list[str]:
    """A mark, and whose address it is: the account on a host of code, or else the kind of domain."""
    host, _, path = address.url.lower().partition("//")[2].partition("/")
    if is_code_host(address):
        return ["<code_host>", f"@{path.partition('/')[0]}"]
    return ["<url>", *(f"@{label}" for label in host.split(".")[-2:] if label in _DOMAINS)]


def describe(wording: Wording) -> set[str]:
    """Words, concepts, and pairs of each in order."""
    words, concepts = [word for word in wording.words if word != "."], wording.concepts
    features = {*words, *concepts, *map(" ".join, pairwise(words))}
    for distance in (1, 2, 3):
        features.update(map(">".join, zip(concepts, concepts[distance:], strict=False)))
    return features
