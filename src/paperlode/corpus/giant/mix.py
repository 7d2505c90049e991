"""The synthetic strings that the reference parser is trained on: a mix that is nearer to real bibliographies
than every record in every style would be."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from paperlode.corpus.giant.noise import draw_number
from paperlode.corpus.giant.records import Record
from paperlode.corpus.giant.styles import Style, StyleError, all_styles
from paperlode.corpus.giant.synthesis import as_example
from paperlode.training.span_files import Example

_SHARE_OF_TYPE = {
    "article-journal": 0.34,
    "paper-conference": 0.27,
    "chapter": 0.14,
    "book": 0.13,
    "report": 0.06,
    "thesis": 0.05,
    "document": 0.01,
}
# Real references leave out much of what a record knows.
_CHANCE_OF_OMISSION = {
    "DOI": 0.6,
    "URL": 0.8,
    "ISBN": 0.5,
    "ISSN": 0.7,
    "issue": 0.2,
    "collection-title": 0.4,
    "publisher-place": 0.3,
    "page": 0.07,
}
_CHANCE_OF_OMISSION_BY_TYPE = {
    "article-journal": {"publisher": 0.9, "editor": 1.0},
    "paper-conference": {"editor": 0.65, "publisher": 0.4, "collection-title": 0.65, "page": 0.2},
}
_COMMON_STYLES = (
    *("apa", "ieee", "nature", "science", "cell", "plos", "elsevier-harvard", "elsevier-vancouver"),
    *("elsevier-with-titles", "elsevier-without-titles", "springer-basic-author-date", "springer-mathphys-brackets"),
    *("springer-lecture-notes-in-computer-science", "springer-vancouver", "springer-physics-brackets"),
    *("association-for-computing-machinery", "acm-sig-proceedings", "association-for-computational-linguistics"),
    *("american-medical-association", "american-chemical-society", "american-physics-society", "biomed-central"),
    *("chicago-author-date", "modern-language-association", "harvard-cite-them-right", "frontiers"),
    *("multidisciplinary-digital-publishing-institute", "royal-society-of-chemistry", "copernicus-publications"),
)
_SHARE_OF_COMMON_STYLES = 0.25
_MEETING = re.compile(r"(?i)\b(?:proc\b|proceedings|conference|workshop|symposium|congress|meeting|advances in neural)")
_PAGES_OR_VOLUME = re.compile(r"(?i)\b(?:pp|vol|no)\. ?\d|\d[-–]+\d+$")
_REPORT_KINDS = ("Technical Report", "Technical report", "Tech. Rep.", "Working Paper", "Research Report", "Report")
_THESIS_KINDS = ("PhD thesis", "Ph.D. thesis", "Ph.D. dissertation", "Doctoral dissertation", "Master's thesis")
_EDITIONS = ("2", "3", "4", "5", "2nd ed.", "3rd edition", "second edition")


def training_mix(records: Iterable[Record], count: int = 40_000, seed: int = 0) -> list[Example]:
    """About `count` clean strings over all installed styles, in random order, the same for the same seed."""
    rng = random.Random(seed)
    styles = all_styles()
    common = [name for name in _COMMON_STYLES if name in styles]
    by_style = defaultdict(list)
    for record in _draw(records, count, rng):
        by_style[rng.choice(common if rng.random() < _SHARE_OF_COMMON_STYLES else styles)].append(_vary(record, rng))
    examples = []
    for name, chosen in by_style.items():
        style = Style(name)
        for record in chosen:
            with suppress(StyleError):
                printed = style.render(record, draw_number(rng))
                if sum(span.label == "author" for span in printed.spans) < 2:  # two: a name made into a marker
                    examples.append(as_example(printed, record, name))
    rng.shuffle(examples)
    return examples


def _draw(records: Iterable[Record], count: int, rng: random.Random) -> Iterator[Record]:
    """Records in the wanted shares of each type. A publisher with very many records counts for less."""
    by_type = defaultdict(list)
    for record in records:
        if _PAGES_OR_VOLUME.search(record.get("container-title", "")) and record["type"] == "article-journal":
            continue  # its labels would be wrong
        is_proceedings = record["type"] == "chapter" and _MEETING.search(record.get("container-title", ""))
        record = record | {"type": "paper-conference"} if is_proceedings else record
        by_type[record["type"]].append(record)
    for kind, share in _SHARE_OF_TYPE.items():
        if pool := by_type[kind]:
            sizes = Counter(record.get("publisher") for record in pool)
            weights = [min(1, 80 / sizes[record["publisher"]]) if "publisher" in record else 1 for record in pool]
            yield from rng.choices(pool, weights, k=round(share * count))


def _vary(record: Record, rng: random.Random) -> Record:
    """The record with fields left out, and with made-up values for fields that few records have."""
    chances = _CHANCE_OF_OMISSION | _CHANCE_OF_OMISSION_BY_TYPE.get(record["type"], {})
    omitted = {variable for variable, chance in chances.items() if rng.random() < chance}
    if "collection-title" in omitted and "collection-title" in record:
        omitted.add("volume")
    varied = {variable: value for variable, value in record.items() if variable not in omitted}
    if record["type"] == "report" and rng.random() < 0.7:
        varied["genre"] = rng.choice(_REPORT_KINDS)
    elif record["type"] == "thesis" and rng.random() < 0.5:
        varied["genre"] = rng.choice(_THESIS_KINDS)
    elif record["type"] == "book" and rng.random() < 0.12:
        varied["edition"] = rng.choice(_EDITIONS)
    elif record["type"] == "article-journal" and "volume" in record and rng.random() < 0.35:
        varied.setdefault("issue", str(int(25 ** rng.random())))
    if "issued" in record and record["type"] not in ("book", "chapter") and rng.random() < 0.12:
        varied["issued"] = {"date-parts": [[record["issued"]["date-parts"][0][0], rng.randint(1, 12)]]}
    return varied
