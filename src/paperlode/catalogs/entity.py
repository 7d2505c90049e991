"""A catalogue entry, and the normal form in which names are compared."""

import functools
import re
import unicodedata
from pathlib import Path

import msgspec

DATA = Path(__file__).parent / "data"
COMMON_WORDS_FILE = DATA / "common_words.txt"
_NOT_IN_KEY = re.compile(r"[^\w+#]|_|(?<![\w+])[+#]")  # C, C++ and C# are three names


class Entity(msgspec.Struct, frozen=True, gc=False):
    id: str
    name: str
    full_name: str = ""
    aliases: tuple[str, ...] = ()
    ambiguous: tuple[str, ...] = ()  # those of its names that are also ordinary words, or names of other things
    url: str = ""
    description: str = ""
    papers: int = 0  # how many papers use it, where the catalogue says
    built_in: bool = False
    is_crowdsourced: bool = False  # from Papers with Code, which lists names such as "Urdu"

    @property
    def base_names(self) -> tuple[str, ...]:
        return (self.name, self.full_name) if self.full_name else (self.name,)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.base_names, *self.aliases)

    def is_ambiguous(self, name: str) -> bool:
        """Whether this spelling of one of its names may well mean something else."""
        key = name_key(name)
        return len(key) < 3 or key.isdigit() or is_ordinary(name) or key in map(name_key, self.ambiguous)


def name_key(name: str) -> str:
    """The name without case, accents, spaces and punctuation."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", re.sub("[™℠]", "", name))
    return name.lower() if name.isalnum() else _NOT_IN_KEY.sub("", name.lower())


def is_ordinary(name: str) -> bool:
    """Whether the name reads as plain English: one common word, or several with no capital after the first."""
    words = name.split()
    if len(words) > 1 and not name[1:].islower():
        return False
    return all(word.lower() in common_words() for word in words)


@functools.cache
def common_words() -> frozenset[str]:
    """Words that papers often write in lower case."""
    return frozenset(COMMON_WORDS_FILE.read_text("utf-8").split())
