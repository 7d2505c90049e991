"""Which version, publisher, address and citation belongs to which name: a linear model over the words between."""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from paperlode.catalogs.entity import name_key
from paperlode.mentions.spellings import GENERIC_WORDS, MINOR_WORDS
from paperlode.mentions.values import Offsets, Value
from paperlode.models.linear import LinearClassifier

WEIGHTS = Path(__file__).parent / "weights"
MODEL_FILE = "attachment.json.gz"
BELONGS = "belongs"
_THRESHOLD = 0.4
_REACH_AFTER = 200
_REACH_BEFORE = {"version": 25, "publisher": 3, "url": 0, "ref_id": 25}
_MOST_NAMES_BETWEEN = 3
_MOST_WORDS_TO_CITATION = 4
_MOST_VALUES = 6  # of one attribute, after one name
_MARK_OF_HOST, _MARK_OF_NAME = "\ue000", "\ue001"
_MARKS = {"version": "\ue002", "url": "\ue003", "ref_id": "\ue004"}
_HOSTS = frozenset(
    {"r", "windows", "matlab", "python", "linux", "mac", "macintosh", "java"}
    | {"bioconductor", "cran", "github", "gitlab", "bitbucket", "sourceforge"}
)
_VERSION_WORDS = frozenset(("v", "ver", "vers", "version", "versions", "release", "build"))
_GENERIC = GENERIC_WORDS["dataset"] | GENERIC_WORDS["software"]
_ASIDE = re.compile(r"\([^()]*\)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\s®™©\"“”‘’']")
_OPENING_OF_CITATION = re.compile(r"(?:[A-Z][\w-]+ (?:et al\.?|(?:and|&) [A-Z][\w-]+))?(?:refs?\.|[\s(\[,.]){0,6}$")


class Pair(NamedTuple):
    """All that the model sees of a name and a value."""

    attribute: str
    follows: bool  # the value comes after the name
    gap: str  # with other names and values replaced by marks
    value: str
    beyond: str  # the token after the value
    is_host: bool  # the name is that of a language, system or site that hosts other programs
    before_name: str
    may_be_superscript: bool = False


class Attacher:
    def __init__(self, model: LinearClassifier) -> None:
        self._probability = functools.lru_cache(1 << 12)(lambda pair: model.probabilities(features(pair))[BELONGS])

    def attach(self, text: str, names: Sequence[Offsets], values: Sequence[Value]) -> list[dict[str, Value]]:
        """For each name of a sentence, its values by attribute. A value goes to one name at most."""
        scored = [(self._probability(pair), index, value) for index, value, pair in pairs(text, names, values)]
        attached: list[dict[str, Value]] = [{} for _ in names]
        taken = set()
        for probability, index, value in sorted(scored, key=lambda each: -each[0]):
            if probability >= _THRESHOLD and value not in taken and value.attribute not in attached[index]:
                attached[index][value.attribute] = value
                taken.add(value)
        return attached


@functools.cache
def load_attacher(folder: Path = WEIGHTS) -> Attacher:
    return Attacher(LinearClassifier.load(folder / MODEL_FILE))


def pairs(text: str, names: Sequence[Offsets], values: Sequence[Value]) -> Iterator[tuple[int, Value, Pair]]:
    """Each name's index with each value that is near enough to it."""
    if not values:
        return
    marks = [(*name, _MARK_OF_HOST if text[slice(*name)].lower() in _HOSTS else _MARK_OF_NAME) for name in names]
    landmarks = sorted(marks + [(*value[:2], _MARKS[value.attribute]) for value in values if value.attribute in _MARKS])
    for index, (start, end, mark) in enumerate(marks):
        farthest = index + _MOST_NAMES_BETWEEN + 1
        limit = min(end + _REACH_AFTER, names[farthest][0] if farthest < len(names) else len(text))
        counts = dict.fromkeys(_REACH_BEFORE, 0)
        for value in values:
            follows = end <= value.start <= limit
            counts[value.attribute] += follows
            if (follows and counts[value.attribute] <= _MOST_VALUES) or 0 <= start - value.end < _REACH_BEFORE[
                value.attribute
            ]:
                gap = _marked(text, (end, value.start) if follows else (value.end, start), landmarks)
                pair = _pair(text, (start, end), mark == _MARK_OF_HOST, value, follows, gap)
                if pair.attribute != "ref_id" or _may_cite(pair.gap):
                    yield index, value, pair


def features(pair: Pair) -> list[str]:
    tokens = _TOKEN.findall(pair.gap)
    classes = list(map(_token_class, tokens))
    plain = sum(each in ("lower", "Capital") or each in MINOR_WORDS for each in classes)
    depth = pair.gap.count("(") - pair.gap.count(")")
    telling = [each for each in classes if each != "generic"]
    outline = " ".join(telling) if len(telling) < 6 else "long"
    found = [
        f"plain={min(plain, 8)}",
        *(f"plain>{count}" for count in (0, 1, 2, 4, 8) if plain > count),
        f"depth={depth}",
        f"depth={depth} commas={min(pair.gap.rpartition('(')[2].count(','), 3)}",
        f"outline={outline}",
        f"first={classes[:1]}",
        f"stuck={not pair.gap}",
        f"last={classes[-1:]}",
        f"last={classes[-2:]}",
        f"last word={[token.lower() for token in tokens[-1:]]}",
        f"last={classes[-1:]} beyond={_token_class(pair.beyond)}",
        f"beyond={pair.beyond.lower()}",
        f"host={pair.is_host} before={pair.before_name}",
        *(f"has={each}" for each in classes),
        *(f"word={token}" for token in tokens if token.islower()),
        *_value_features(pair, outline),
    ]
    side = f"{pair.attribute} {'after' if pair.follows else 'before'}"
    return [side, *(f"{side} {feature}" for feature in found)]


def _value_features(pair: Pair, outline: str) -> list[str]:
    if pair.attribute == "version":
        form = "year" if _YEAR.fullmatch(pair.value) else "dotted" if "." in pair.value else "plain"
        form += " doubtful" * pair.may_be_superscript
        shape = f"shape={re.sub('[0-9]', '0', pair.value)} adjacent={not outline} doubtful={pair.may_be_superscript}"
        return [shape, form, f"{form} {outline}", f"{form} host={pair.is_host}"]
    words = _TOKEN.findall(pair.value.lower())
    return [f"length={min(len(words), 4)}", *(f"value={word}" for word in words)]


def _pair(text: str, name: Offsets, is_host: bool, value: Value, follows: bool, gap: str) -> Pair:
    before = text[max(name[0] - 12, 0) : name[0]].split()[-1:] if is_host else []
    before_name = _token_class(before[0]) if before else ""
    if value.attribute == "url":
        key = name_key(text[slice(*name)])
        holds_name = len(key) > 2 and key in name_key(value.text or "") and not is_host
        return Pair("url", follows, gap, "own" if holds_name else "other", "", is_host, before_name)
    if value.attribute == "ref_id":  # citation styles differ in everything but their place
        gap = _OPENING_OF_CITATION.sub("", gap).removeprefix(")") if follows else gap
        return Pair(value.attribute, follows, gap, "", "", is_host, before_name)
    beyond = _TOKEN.search(text, value.end, value.end + 20)
    next_token = beyond[0] if beyond else ""
    return Pair(
        value.attribute, follows, gap, value.text or "", next_token, is_host, before_name, value.may_be_superscript
    )


def _may_cite(gap: str) -> bool:
    """A citation after a clause, or right after some other name, is about that."""
    words = [each for each in map(_token_class, _TOKEN.findall(_ASIDE.sub("", gap))) if each in ("lower", "Capital")]
    return len(words) <= _MOST_WORDS_TO_CITATION and words[-2:] != ["lower", "Capital"]


def _marked(text: str, gap: Offsets, landmarks: list[tuple[int, int, str]]) -> str:
    position, end = gap
    pieces = []
    for first, last, mark in landmarks:
        if position <= first and last <= end:
            pieces += [text[position:first], mark]
            position = last
    return "".join(pieces) + text[position:end]


def _token_class(token: str) -> str:
    word = token.lower()
    if word in _VERSION_WORDS:
        return "version"
    if word in _GENERIC:
        return "generic"
    if word in MINOR_WORDS or not token.isalnum():
        return word
    return "number" if token.isdigit() else "lower" if token.islower() else "Capital"
