"""What the two XML formats share: safe parsing, and running text from nested elements."""

import html
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from lxml import etree

from paperlode.paper import Citation
from paperlode.readers.builder import Passage
from paperlode.readers.values import BadRecord

Element = etree._Element

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def parse_xml(data: bytes) -> Element:
    """The root, without namespaces in tags. Nothing is loaded from a file or the network, and no entity is expanded."""
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise BadRecord(f"not valid XML: {error.msg}") from error
    for node in root.iter():
        if isinstance(node.tag, str):
            node.tag = node.tag.rpartition("}")[2].rpartition(":")[2]
        elif html.unescape(node.text or "") == node.text:  # publishers use HTML's names of characters, and no others
            raise BadRecord(f"XML entities are not expanded, and it uses {node.text}")
    return root


@dataclass(frozen=True)
class Dialect:
    """How one format's elements count in running text."""

    left_out: Collection[str]
    spaced: Collection[str]  # these are words of their own even with no white space around them
    targets: Callable[[Element], tuple[bool, list[str]] | None]  # whether it cites references, and the ids it names

    def passage(self, element: Element | None) -> Passage:
        writer = _Writer(self)
        if element is not None:
            writer.write_content(element)
        return Passage("".join(writer.pieces).rstrip(), writer.citations, writer.anchors)

    def text(self, element: Element | None) -> str | None:
        return self.passage(element).text or None

    def find(self, element: Element, *paths: str) -> str | None:
        """The text at the first of the paths that has any."""
        return next(filter(None, (self.text(found) for path in paths for found in element.iterfind(path))), None)

    def table(self, rows: Iterable[Element]) -> Passage:
        """A line for each row, with tabs between cells."""
        writer = _Writer(self)
        for row in rows:
            for cell in row.iterchildren("*"):
                writer.write_content(cell)
                writer.separate("\n" if cell.getnext() is None else "\t")
        return Passage("".join(writer.pieces).rstrip(), writer.citations, writer.anchors)


class _Writer:
    def __init__(self, dialect: Dialect) -> None:
        self.pieces: list[str] = []
        self.citations: list[Citation] = []
        self.anchors: list[str] = []
        self._dialect = dialect
        self._length = 0

    def write_content(self, element: Element) -> None:
        self._write(element.text)
        for child in element:
            if not isinstance(child.tag, str):
                self._write(html.unescape(child.text))
            elif child.tag in self._dialect.left_out:
                self._write(" ")
            else:
                self._write_element(child)
            self._write(child.tail)

    def separate(self, separator: str) -> None:
        self.pieces.append(separator)
        self._length += len(separator)

    def _write_element(self, element: Element) -> None:
        is_spaced = element.tag in self._dialect.spaced
        if is_spaced and self.pieces and self.pieces[-1][-1] not in '([:–-/"“':
            self._write(" ")
        start = self._length
        self.write_content(element)
        if targets := self._dialect.targets(element):
            is_citation, ids = targets
            if not is_citation:
                self.anchors += ids
            elif start < self._length:
                end = self._length - self.pieces[-1].endswith(" ")
                self.citations += [Citation(start, end, ref_id or None) for ref_id in ids or [""]]
        if is_spaced and (element.tail or "")[:1].isalnum():
            self._write(" ")

    def _write(self, text: str | None) -> None:
        text = _WHITE_SPACE.sub(" ", text or "")
        if not self.pieces or self.pieces[-1][-1] in " \t\n":
            text = text.lstrip(" ")
        if text:
            self.separate(text)
