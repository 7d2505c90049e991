"""A name without what papers add to it: "the IBM SPSS software, v22" is SPSS."""

import re
from collections.abc import Iterator

from paperlode.catalogs.entity import name_key

_GENERIC = {
    "dataset": """
        archive benchmark benchmarks catalog catalogue challenge cohort collection corpora corpus data database
        databases dataset datasets db dev development images leaderboard portal product products reanalysis repository
        set sets split study suite survey surveys test train training trainval val validation
    """,
    "software": """
        algorithm api app application code command environment framework language libraries library module package
        packages pipeline platform plugin procedure program programme programming programs server software statistic
        statistical statistics suite system tool toolbox toolkit tools web webserver
    """,
}
GENERIC_WORDS = {kind: frozenset(words.split()) for kind, words in _GENERIC.items()}
MINOR_WORDS = frozenset(("a", "an", "and", "by", "for", "from", "in", "of", "on", "s", "the", "to", "with"))
_MAKERS = (
    "IBM|Microsoft|MS|Adobe|Apache|Autodesk|ESRI|GNU|MathWorks|NCBI|NIH|QSR|BD|TIBCO|Wolfram|Bruker|Agilent|NVIDIA"
)
_OPENINGS = {
    "dataset": re.compile(r"(?:[Tt]he|NCBI|NASA|NOAA|UCI) +(?=[^\W\d])"),
    "software": re.compile(rf"(?i:the|{_MAKERS}|R[ /-]package)(?:['’]s)?[ ®™-]+(?=[^\W\d])"),
}
_LAST_WORD = re.compile(r"(?<=[\w)®™+#])[ /,)-]+(\w+)$")
_VERSION_CUE = r"(?:[ ,(_-]+(?i:version|release|ver|v)\.?\ ?)"
_ENDINGS = {
    "dataset": re.compile(rf"(?<=\w\w)(?:{_VERSION_CUE}\d[\w. ]*\)?| \d\.\d+| ?DR ?\d+)$"),
    "software": re.compile(
        rf"""(?<=[\w+#®™])(?:\ for\ (?i:windows|mac\w*(?:\ os)?(?:\ x)?|linux)
        | {_VERSION_CUE}\d[\w.\ -]*\)? | [\ _-]+R?\d[\d.]*[a-z]? | (?<=[^\W\d]{{3}})v?\d[\d.]*
        | [\ /](?:Pro|PRO|Plus|Professional|Enterprise|Desktop|Online|Research|SE|MP|IC|XP|NT|Vista|GX|CS\d?|CC))$""",
        re.VERBOSE,
    ),
}
_ASIDE = re.compile(r"(?<=\w\w) ?(?:\( ?[^\W\d][^()]*\)?|['’]s|- ?(?:based|style|like))$")
_LANGUAGE = "(?i:english|german|french|chinese|czech|russian|spanish|romanian|en|de|fr|zh|cs|ru|ro)"
_LANGUAGES = re.compile(rf"^English |(?<=\w) {_LANGUAGE}(?:[ →–-]+(?:to[ -]+)?{_LANGUAGE})?$")
_NUMBER_AT_END = re.compile(r"(?<=[^\W\d]{3})(?!(?<!\w{4})\d{3}$)[ '’_-]*\d[\d. ]*[kKM]?$")  # Geo880 is not GEO
_SHORT_YEAR = re.compile(r"(?<=[a-z])([012]\d)$")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_INITIAL = re.compile(r"(?<![^\W\d_])[^\W\d_]|(?<=[a-z])[A-Z]|\d")


def shortenings(name: str, kind: str) -> Iterator[str]:
    """The name, and then the name with one addition after another taken off."""
    while name:
        yield name
        if (last := _LAST_WORD.search(name)) and last[1].lower() in GENERIC_WORDS[kind]:
            name = name[: last.start()]
        elif ending := _ASIDE.search(name) or _ENDINGS[kind].search(name):
            name = name[: ending.start()]
        elif opening := _OPENINGS[kind].match(name):
            name = name[opening.end() :]
        else:
            return


def core_name(name: str, kind: str) -> str:
    *_, core = name, *shortenings(name, kind)
    return core


def lookup_keys(name: str, kind: str) -> list[str]:
    """The keys that a catalogue may have this name under, the closest first."""
    forms = list(shortenings(name, kind))
    keys = list(map(name_key, forms))
    if kind == "dataset" and forms:
        bare = core_name(_LANGUAGES.sub("", forms[-1]), kind)
        keys += [name_key(bare), _SHORT_YEAR.sub(r"20\1", name_key(bare))]
        keys += map(name_key, shortenings(_NUMBER_AT_END.sub("", bare), kind))
    return list(dict.fromkeys(filter(None, keys)))


def words_of(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.lower()) if word not in MINOR_WORDS]


def initials(name: str) -> str:
    """With every digit: "h36m" for Human3.6M, "wt2" for WikiText-2."""
    return "".join(_INITIAL.findall(name)).lower()
