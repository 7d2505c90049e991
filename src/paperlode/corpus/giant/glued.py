"""Bibliography entries as S2ORC holds them: the fields that GROBID parsed, run together without separators.

older   Title. A Author, B Author, 10.1000/xyzJournal. 307Author A, Author B. Title. Journal 30(7), 2010.
newer   Title. A Author, B Author, 10.1000/xyzJournal. 3072010
"""

import calendar
import re

from paperlode.corpus.giant.marks import Labelled, mark, unmark
from paperlode.corpus.giant.noise import edit
from paperlode.corpus.giant.records import Record, labels_of

_PROCEEDINGS_OF = re.compile(r"(?i)proceedings of (.+)")


def glue_older(record: Record, printed: Labelled) -> Labelled:
    """The fields, without a date, and then the printed string. Both parts have their spans."""
    fields = unmark(_glue(record))
    text, spans = edit(*printed, [(0, 0, fields.text)])
    return Labelled(text, fields.spans + spans)


def glue_newer(record: Record) -> Labelled:
    """The fields, and then the date."""
    parts = record["issued"]["date-parts"][0] if "issued" in record else []
    date = " ".join([*map(str, parts[:1]), *(calendar.month_abbr[month] for month in parts[1:2])])
    text, spans = unmark(_glue(record) + mark("date", date))
    return Labelled(text.rstrip(), spans)


def _glue(record: Record) -> str:
    labels = labels_of(record)

    def value(variable: str, separator: str = "") -> str:
        return mark(labels[variable], record[variable]) + separator if variable in record else ""

    authors = ", ".join(_name(name).replace(".", " ") for name in record.get("author", ()))
    editors = ", ".join(map(_name, record.get("editor", ())))
    repeated = _PROCEEDINGS_OF.match(record.get("container-title", ""))
    is_range = "-" in record.get("page", "")  # S2ORC keeps only a single page or an article number
    pieces = (
        value("title") + ". ",
        mark("author", " ".join(authors.split())) + ", " if authors else "",
        value("DOI"),
        value("container-title", ". "),
        mark("editor", editors),
        repeated[1] if repeated else "",
        *map(value, ("publisher-place", "publisher", "volume", "issue")),
        "" if is_range else value("page"),
    )
    return "".join(pieces)


def _name(name: dict[str, str]) -> str:
    parts = ("literal", "given", "dropping-particle", "non-dropping-particle", "family")
    return " ".join(name[part] for part in parts if part in name)
