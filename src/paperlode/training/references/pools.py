"""Real field values, from which the grammar writes new references."""

import functools
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from paperlode.paper import Entry
from paperlode.readers import read_records
from paperlode.references.kinds import MEETING
from paperlode.references.names import annotated_people
from paperlode.training.references.grammar import Grammar
from paperlode.training.references.name_lists import Person, glued_names, printed_names
from paperlode.training.span_files import Example

_RULE_FILES = sorted((Path(__file__).parent / "data").glob("*.toml"))
_PUBLISHER_LIKE = re.compile(r"Press|Verlag|Publi|Books")
_INSTITUTION_LIKE = re.compile(r"Univ|Dep(?:t|artment)|Institut|Laborator|School|College|Cent(?:er|re)")
_DAMAGED = re.compile(r" [.,]|[.,] (?:v|[vV]ol|pp?|Front)$|^\W")
_CSL_VARIABLES = {"publisher-place": "location", "collection-title": "series", "DOI": "doi", "URL": "url"}


def is_institution(name: str) -> bool:
    return bool(_INSTITUTION_LIKE.search(name)) and not _PUBLISHER_LIKE.search(name)


def title_key(title: str) -> str:
    return re.sub(r"[\W_]", "", title).lower()


class Pools:
    """Each distinct value counts once, so that the long tail of journals and publishers is drawn often."""

    def __init__(self) -> None:
        self.values: dict[str, dict[str, None]] = defaultdict(dict)
        self.people: dict[Person, None] = {}

    def add(self, pool: str, value: str | None) -> None:
        value = " ".join((value or "").split()).rstrip(".")
        if pool == "publisher" and is_institution(value):
            pool = "institution"
        elif pool == "booktitle" and MEETING.search(value):
            pool = "meeting"
        if 2 < len(value) < 200 and not _DAMAGED.search(value):
            self.values[pool][value] = None

    def add_example(self, example: Example) -> None:
        values = {span.label: example.text[span.start : span.end] for span in example.spans}
        if "publisher" in values and not values.keys() & {"journal", "booktitle"}:
            self.add("book_title", values.get("title"))
        for label in ("title", "journal", "booktitle", "publisher", "location", "institution", "series", "url"):
            self.add(label, values.get(label))

    def add_record(self, record: dict[str, Any]) -> None:
        self.add("book_title" if record["type"] == "book" else "title", record.get("title"))
        if record["type"] in ("paper-conference", "chapter", "report", "thesis"):
            self.add("paper_title", record.get("title"))
        containers = {"article-journal": "journal", "chapter": "booktitle", "paper-conference": "meeting"}
        if record["type"] in containers:
            self.add(containers[record["type"]], record.get("container-title"))
        for variable, pool in [*_CSL_VARIABLES.items(), ("publisher", "publisher")]:
            self.add(pool, record.get(variable))
        self._add_people((person.get("given", ""), person.get("family", "")) for person in record.get("author", ()))

    def add_shard(self, shard: Path, banned_titles: set[str]) -> None:
        """Titles, people and venues from the annotated entries of a shard of papers."""
        for values in _annotated_entries(shard):
            if not values["title"] or title_key(values["title"][0]) in banned_titles:
                continue
            self.add("title", values["title"][0])
            self._add_people(zip(values["given"], values["family"], strict=True))
            for venue in values["venue"][:1]:
                if MEETING.search(venue):
                    self.add("meeting", venue)
                    self.add("paper_title", values["title"][0])
                elif values["volume"]:
                    self.add("journal", venue)

    def _add_people(self, people: Iterable[Person]) -> None:
        self.people |= {person: None for person in people if all(part[:1].isalpha() for part in person)}

    def grammar(self) -> Grammar:
        rules = {name: texts for path in _RULE_FILES for name, texts in tomllib.loads(path.read_text("utf-8")).items()}
        pools = {f"{pool}_seen": list(values) for pool, values in self.values.items()}
        pools["doi"], pools["url"] = pools["doi_seen"], pools["url_seen"]
        pools["abbreviated_journal"] = [name for name in pools["journal_seen"] if "." in name or len(name) < 7]
        pools["family"] = [family for _, family in self.people]
        sources: dict[str, Callable[[Random], str]] = {name: _drawing(values) for name, values in pools.items()}
        sources["people"] = functools.partial(printed_names, people=list(self.people))
        sources["glued_people"] = functools.partial(glued_names, people=list(self.people))
        sources["page_range"] = _page_range
        return Grammar(rules, sources)


def _drawing(values: list[str]) -> Callable[[Random], str]:
    return lambda random: random.choice(values)


def _page_range(random: Random) -> str:
    first = int(10 ** random.triangular(0, 4.3, 2.5))
    last = str(first + random.randint(1, 30))
    return (
        f"{first}{random.choice(['-'] * 6 + ['–'] * 4 + ['--', ' - '])}{last if random.random() < 0.85 else last[-2:]}"
    )


def _annotated_entries(shard: Path) -> Iterator[dict[str, list[str]]]:
    with shard.open("rb") as file:
        for paper in filter(None, (record.paper for record in read_records(file, str(shard)))):
            for entry in paper.entries:
                yield _annotated_values(paper.text[entry.start : entry.end], entry)


def _annotated_values(text: str, entry: Entry) -> dict[str, list[str]]:
    values = defaultdict(list)
    for span in entry.spans:
        if span.label in ("title", "venue"):
            values[span.label].append(text[span.start : span.end])
        if span.label == "venue":  # a venue that a number other than the year follows is a journal
            values["volume"] += re.findall(r"^\. (?!\d{4}$)\d+", text[span.end :])
    for person in annotated_people(text, entry.spans):
        values["given"].append(person["given"] or "")
        values["family"].append(person["family"])
    return values
