"""Addresses that a paper gives in footnotes, and the names that they clearly belong to."""

import re
from typing import NamedTuple

from paperlode.catalogs.entity import name_key
from paperlode.text.document import Document
from paperlode.text.urls import find_addresses

_NUMBER_BEFORE = re.compile(r"(?:^|(?<=[\s/a-z.]))(\d{1,2})\.? ?(?:(?:See|Available (?:at|from|on)):? )?$")
_MARKER = re.compile(
    r"(?: (?:dataset|corpus|database|library|toolkit|package|tool|software))?[.,)]? ?(\d{1,2})(?![\w%]|\.\d)"
)
_SHORTEST_KEY = 4


class Footnotes(NamedTuple):
    by_number: dict[str, set[str]]
    by_word: dict[str, set[str]]  # by the key of the host's own name and of the path's last part

    def marked(self, text: str, end: int) -> tuple[int, str] | None:
        """The offset of the footnote's number after the name that ends here, and that footnote's address."""
        marker = _MARKER.match(text, end) if self.by_number else None
        urls = self.by_number.get(marker[1], ()) if marker else ()
        return (marker.start(1), next(iter(urls))) if marker and len(urls) == 1 else None

    def named(self, name: str) -> str | None:
        """The one address that is called like the name."""
        urls = self.by_word.get(name_key(name), ()) if self.by_word else ()
        return next(iter(urls)) if len(urls) == 1 else None


def read_footnotes(document: Document) -> Footnotes:
    """For `Document.once`."""
    footnotes, text = Footnotes({}, {}), document.text
    for block in document.paper.blocks:
        if block.kind != "back_matter" or text.find("/", block.start, block.end) < 0:
            continue
        position = block.start
        for address in find_addresses(text, block.start, block.end):
            if number := _NUMBER_BEFORE.search(text[max(position, address.start - 24) : address.start]):
                footnotes.by_number.setdefault(number[1], set()).add(address.url)
            for key in () if address.doi else _own_words(address.url):
                footnotes.by_word.setdefault(key, set()).add(address.url)
            position = address.end
    return footnotes


def _own_words(url: str) -> list[str]:
    host, *path = filter(None, url.partition("://")[2].split("/"))
    word = re.sub(r"\.(?:html?|php|git)$", "", path[-1]) if path else host.removeprefix("www.").partition(".")[0]
    return [key for key in [name_key(word)] if len(key) >= _SHORTEST_KEY]
