"""Whether a style renders correctly, judged on one made-up record of each common kind."""

from paperlode.catalogs.entity import name_key
from paperlode.corpus.giant.marks import Labelled
from paperlode.corpus.giant.records import Record, labels_of
from paperlode.corpus.giant.styles import Style, StyleError

_WORK = {
    "id": "probe",
    "title": "Tides of shallow lagoons",
    "author": [{"family": "Okafor", "given": "Ngozi"}, {"family": "Lindqvist", "given": "Per"}],
    "issued": {"date-parts": [[2014]]},
}
_BOOK = _WORK | {"publisher": "Harbour Press", "publisher-place": "Bergen"}
_PART = _BOOK | {"page": "87-94", "editor": [{"family": "Tanaka", "given": "Yuki"}]}
PROBES: tuple[Record, ...] = (
    _WORK | {"type": "article-journal", "container-title": "Estuary Letters", "volume": "36", "page": "87-94"},
    _PART | {"type": "paper-conference", "container-title": "Coastal Modelling Workshop"},
    _PART | {"type": "chapter", "container-title": "Coastal Handbook"},
    _BOOK | {"type": "book"},
    _WORK | {"type": "thesis", "genre": "Doctoral thesis", "publisher": "Fjord University"},
)


def style_fault(style: Style) -> str | None:
    """The first thing that is wrong with the style's strings or their labels, or None."""
    try:
        return next(filter(None, (_fault(style.render(probe), probe) for probe in PROBES)), None)
    except StyleError:
        return "cannot be printed"


def _fault(printed: Labelled, record: Record) -> str | None:
    text, spans = printed
    values = [(span.label, name_key(text[span.start : span.end])) for span in spans]
    found = dict(values)
    if "okafor" not in found.get("author", "") or "2014" not in found.get("date", ""):
        return "no author or year"
    if not found.keys() & {"title", "journal", "booktitle"}:
        return "neither title nor venue"
    if len(found) < len(values):
        return "a field is printed twice"
    if any(text[edge - 1 : edge + 1].isalnum() for span in spans if 0 < (edge := span.end) < len(text)):
        return "a field runs into the next word"
    for variable in record.keys() & {"title", "container-title", "publisher", "publisher-place", "genre"}:
        expected = name_key(record[variable])
        if expected in name_key(text) and found.get(labels_of(record)[variable]) != expected:
            return "a value has the wrong label"
    return None
