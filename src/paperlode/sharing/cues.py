"""Piwowar and Chapman's method (AMIA 2008): five families of cue, in a window around each mention of a repository."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from paperlode.sharing.passages import Hit

WINDOW = 300  # characters, half on each side
_DEPOSIT_VERBS = (
    "accessioned|added|archived|assigned|deposited|entered|imported|included|inserted|loaded|lodged|placed|posted"
    "|provided|registered|reported to|stored|submitted|uploaded"
)
_PRECISE = re.compile(
    rf"\b(?:we|was|were|is|are|be|been|have|has) (?:\w{{2,12}}ly |also )?(?:{_DEPOSIT_VERBS})\b"
    r"|\b(?:reported|generated|described|determined) (?:here|in this)\b"
)
_LEXICAL = re.compile(
    r"accession.{0,20}\b(?:for|at)\b.{0,100}\b(?:is|are)\b|\bunder (?:the )?(?:\w{1,12} ){0,2}(?:accession|code|id)"
    r"|\b(?:is|are|be|made) (?:\w{2,12}ly )?(?:available|accessible|accessed|found|viewed)\b|\bdeposit|\bsubmi[ts]"
)
_URL = re.compile(r"https?:|ftp:|www\.")


def windows(text: str, hits: Iterable[Hit]) -> str:
    """The windows around the hits, joined, in lower case. Text that several share is there once."""
    parts, position = list[str](), 0
    for start, end in sorted({hit[:2] for hit in hits}):
        first, position = max(start - WINDOW // 2, position), max(end + WINDOW // 2, position)
        parts.append(text[first:position] if parts and first > start - WINDOW // 2 else "\n" + text[first:position])
    return "".join(parts).lower()


def find_cues(text: str, hits: Sequence[Hit]) -> dict[str, bool]:
    window = windows(text, hits)
    precise = bool(_PRECISE.search(window))
    return {
        "cue_accession_word": "accession" in window,
        "cue_accession_pattern": any(hit.accession for hit in hits),
        "cue_url": bool(_URL.search(window)),
        "cue_lexical": precise or bool(_LEXICAL.search(window)),
        "cue_precise": precise,
    }


def case_features(text: str, hits: Sequence[Hit]) -> set[str]:
    """The cues that fire, and the windows' words and pairs of words: unstemmed, stop words included."""
    words = re.findall(r"[a-z]+", windows(text, hits))
    return {*(name for name, fires in find_cues(text, hits).items() if fires), *words, *map(" ".join, pairwise(words))}
