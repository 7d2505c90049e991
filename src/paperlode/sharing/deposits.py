"""The ways in which a paper says in so many words that it deposited something."""

import re
from collections.abc import Sequence

from paperlode.sharing.passages import Hit, Passage
from paperlode.sharing.reading import Reading
from paperlode.sharing.repositories import Repository
from paperlode.sharing.wording import VERBS, concepts_of

REACH = 120  # words back to the verb, which may govern a long list
_DEPOSITED = re.compile(
    r"""(?: (?: (?<!that\ )(?<!which\ )(?<!who\ ) \b(?:was|were|is|are|ha(?:s|ve)\ (?:\w+\ )?been)\ (?:\w+ly\ |also\ )?
              | \bwe\ (?:have\ )?
              | \b(?:was|were)\ (?:\S+\ ){1,20}?and\ (?:then\ )? )
            (?: deposited|archived|lodged|(?:submitted|uploaded)(?!.*\ (?:blast|search|against|server)) )
          | \band\ (?:were\ |was\ )?assigned\ (?:the\ )?accession )
    (?!.*\ (?:downloaded|retrieved|used|compared|aligned|previously|earlier|by\ \w+\ et_al))""",
    re.VERBOSE,
)
_MADE_HERE = re.compile(
    r"(?:generated|determined|solved|reported|obtained|produced|collected|sequenced|acquired|created|recorded|measured)"
    r" (?:here|(?:in|for|during) (?:this_study|this paper))(?!.* and <repository>)"
)
_DOUBTS = frozenset(("previously", "published", "earlier", "originally", "et_al", "others", "not", "no", "none"))
_PARTS = frozenset(("GSM", "SRR", "ERR", "DRR", "SRX", "ERX", "SRS", "ERS", "SAMN", "SAMEA"))  # of a series or project


def deposits_in_paper(reading: Reading, passages: Sequence[Passage]) -> dict[Repository, set[str]]:
    """For each repository that a sentence deposits in, the prefixes of the accessions that came with that."""
    deposits: dict[Repository, set[str]] = {}
    for passage in passages:
        if passage.kind not in ("table", "reference") and _reports_deposit(reading.wording(passage).words):
            for hit in passage.hits:
                deposits.setdefault(hit.repository, set()).update([_prefix(hit)] if hit.accession else [])
    return deposits


def is_plain_deposit(
    reading: Reading, passage: Passage, hit: Hit, around: tuple[list[str], list[str]], deposited: set[str] | None
) -> bool:
    """`around` is the clause's words on each side of the hit, and `deposited` its entry in `deposits_in_paper`."""
    left, right = around
    if _reports_deposit(left):
        return not {"previously", "earlier", "by"}.intersection(right[:2])
    if hit.accession and _is_made_here(left):
        return True
    if passage.kind == "table":
        return "PRIOR" not in concepts_of(left[-8:] + right[:8]) and _completes_deposit(hit, deposited)
    says_more = {*VERBS, "PRIOR"}.intersection(concepts_of(left + right))
    return not says_more and _awaits_accessions(reading.wording_before(passage).words)


def _reports_deposit(words: list[str]) -> bool:
    """Whether the words say "were deposited in", with no sign that others did so or that it was earlier."""
    said = " ".join(words[-REACH:])
    deposit = _DEPOSITED.search(said)
    return deposit is not None and _DOUBTS.isdisjoint(said[: deposit.end()].split())


def _is_made_here(words: list[str]) -> bool:
    """Whether the words say "generated in this study", and speak of no other data."""
    said = " ".join(words)
    if not (made := _MADE_HERE.search(said)):
        return False
    subject = said[: made.start()].rpartition("<record>")[2]  # what came before another record is about that one
    return {"PRIOR", "NOT", "USE", "OBTAIN"}.isdisjoint(concepts_of(f"{subject} {said[made.end() :]}".split()))


def _awaits_accessions(words: list[str]) -> bool:
    return "<repository>" in words and "<record>" not in words and _reports_deposit(words)


def _completes_deposit(hit: Hit, deposited: set[str] | None) -> bool:
    """Whether a table's accession is what the text's deposit left out: any at all, or a sample of the project."""
    if deposited is None or not hit.accession:
        return False
    return not deposited or (_prefix(hit) in _PARTS and deposited.isdisjoint(_PARTS))


def _prefix(hit: Hit) -> str:
    return re.split(r"\d", hit.accession or "", maxsplit=1)[0]
