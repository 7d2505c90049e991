"""citeproc-py's CSL elements, changed to mark each value with its label, to remember look-ups, and to follow the
CSL specification in a few places where citeproc-py prints a field twice, or a cue word without its value.

They apply only to styles read with `PARSER`: citeproc-py itself is left as it is.
"""

# mypy: disable-error-code="misc"
# (citeproc-py has no type information, so its classes count as Any.)

import re
from collections.abc import Callable
from typing import Any

from citeproc import model
from citeproc.formatter import plain
from citeproc.source import Reference, VariableError
from citeproc.string import String
from lxml import etree

from paperlode.corpus.giant.marks import MARKS, mark

CSL = "http://purl.org/net/xbiblio/csl"
_UNCAPITALISED_SYLLABLE = re.compile(r"-[a-z]\w*")  # "Xiao-li" has one initial


class Item(dict[str, Any]):
    """One record while it is printed."""

    has_locator = False

    def __init__(self, reference: Reference, labels: dict[str, str], number: int) -> None:
        self.reference = reference
        self.labels = labels
        self.number = number
        self.printed: list[str] = []
        self.suppressed = {"locator"}  # a page that a citation points at, which no bibliography has

    def mark(self, variable: str, value: Any) -> Any:
        if not value:
            return None
        self.printed.append(variable)
        return mark(self.labels[variable], str(value)) if variable in self.labels else str(value)


def _remembered(method: Callable[..., Any]) -> Callable[..., Any]:
    """citeproc-py searches the style's XML anew for every record, which is most of its time."""

    def remembering(self: Any, *args: Any, **kwargs: Any) -> Any:
        key = (method, args, *kwargs.items())
        try:
            return self.__dict__[key]
        except KeyError:
            found = self.__dict__[key] = method(self, *args, **kwargs)
            return found

    return remembering


class _Element:
    """What all rendering elements share: plain text, and a memory."""

    get: Callable[..., Any]
    xpath_search = _remembered(model.CitationStylesElement.xpath_search)
    get_root = _remembered(model.CitationStylesElement.get_root)
    get_macro = _remembered(model.CitationStylesElement.get_macro)
    get_single_term = _remembered(model.CitationStylesElement.get_single_term)
    get_plural_term = _remembered(model.CitationStylesElement.get_plural_term)
    get_locale_option = _remembered(model.CitationStylesElement.get_locale_option)

    def get_formatter(self) -> Any:
        return plain

    def format(self, text: Any) -> str | None:
        return None if text is None else str(text)

    def wrap(self, text: Any) -> str | None:
        if not text:
            return None
        wrapped = str(model.Affixed.wrap(self, str(text)))
        return f" {wrapped} " if self.get("display") else wrapped

    def case(self, text: Any, language: str | None = None) -> Any:
        if not text or not self.get("text-case"):
            return text
        bare = str(text).lstrip(MARKS)
        return str(text).removesuffix(bare) + str(model.TextCased.case(self, String(bare), language))

    def quote(self, text: str) -> Any:
        return model.Quoted.quote(self, text) if self.get("quotes") == "true" else text


class Text(_Element, model.Text):
    calls_variable = _remembered(model.Text.calls_variable)

    def render(self, item: Item, context: Any = None, **_: Any) -> str | None:
        variable = self.get("variable")
        if variable in item.suppressed:
            return None
        text, language = self.process(item, context)
        if not text:
            return None
        text = self.case(self.strip_periods(str(text)), language)
        return self.wrap(self.quote(item.mark(variable, text) if variable else text))


class Number(_Element, model.Number):
    def render(self, item: Item, **_: Any) -> str | None:
        variable = self.get("variable")
        if variable in item.suppressed:
            return None
        return self.wrap(item.mark(variable, item.number if variable == "citation-number" else self.process(item)))


class Date(_Element, model.Date):
    def render(self, item: Item, **_: Any) -> str | None:
        variable = self.get("variable")
        if variable in item.suppressed:
            return None
        date = item.reference[variable.replace("-", "_")]
        if self.get("form"):
            self._adopt_locale_parts()
        shown = self.get("date-parts", "year-month-day").split("-")
        return self.wrap(item.mark(variable, self.join(self.parts(date, shown))))

    def _adopt_locale_parts(self) -> None:
        """Copy the locale's date in: citeproc-py would write this date's overrides into the shared locale."""
        localised = self.get_date(self.attrib.pop("form"))
        overrides = {part.get("name"): dict(part.attrib) for part in self}
        self[:] = []
        self.set("delimiter", localised.get("delimiter", ""))
        for part in localised:
            etree.SubElement(self, part.tag, {**part.attrib, **overrides.get(part.get("name"), {})})


class DatePart(_Element, model.Date_Part):
    pass


class Names(_Element, model.Names):
    def process(self, item: Item, names_context: Any = None, **options: Any) -> Any:
        layout = self if names_context is None else names_context
        if layout.name is None:
            layout.insert(0, layout.makeelement(f"{{{CSL}}}name"))
        return super().process(item, names_context, **options)


class Name(_Element, model.Name):
    get_option = _remembered(model.Name.get_option)

    def process(self, item: Item, variable: str, context: Any = None, **options: Any) -> Any:
        names = super().process(item, variable, context, **options)
        return names if isinstance(names, int) else item.mark(variable, names)

    def initialize(self, given: str, full_stop: str, context: Any) -> Any:
        inherited = context.get_layout().getparent().get("initialize", self.get_root().get("initialize"))
        if self.get("initialize", inherited) == "false":
            return given
        return super().initialize(_UNCAPITALISED_SYLLABLE.sub("", given), full_stop, context).replace(" .", "")


class NamePart(_Element, model.Name_Part):
    pass


class Substitute(_Element, model.Substitute):
    def render(self, item: Item, **options: Any) -> Any:
        """What stands in for the author is not printed again."""
        already_printed = len(item.printed)
        text = super().render(item, **options)
        for variable in item.printed[already_printed:]:
            item.suppressed.add(variable)
            if isinstance(item.reference.get(variable), list):
                del item.reference[variable]
        return text


class Label(_Element, model.Label):
    def process(self, item: Item, variable: str | None = None, *args: Any, **options: Any) -> Any:
        if variable is None and self.get("variable").replace("-", "_") not in item.reference:
            raise VariableError
        return super().process(item, variable, *args, **options)


class Group(_Element, model.Group):
    pass


class Macro(_Element, model.Macro):
    calls_variable = _remembered(model.Macro.calls_variable)


class Choose(_Element, model.Choose):
    calls_variable = _remembered(model.Choose.calls_variable)


class Layout(_Element, model.Layout):
    pass


def _parser() -> etree.XMLParser:
    lookup = etree.ElementNamespaceClassLookup()
    classes = lookup.get_namespace(CSL)
    classes[None] = model.CitationStylesElement
    classes.update({c.__name__.replace("_", "-").lower(): c for c in model.CitationStylesElement.__subclasses__()})
    classes.update({re.sub(r"\B(?=[A-Z])", "-", c.__name__).lower(): c for c in _Element.__subclasses__()})
    parser = etree.XMLParser(remove_comments=True, resolve_entities=False, no_network=True)
    parser.set_element_class_lookup(lookup)
    return parser


PARSER = _parser()
