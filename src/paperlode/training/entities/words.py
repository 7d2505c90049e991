"""Which words are common English, counted in papers."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"(?<![\w./@-])[A-Za-z]{2,}(?![\w/@-]|\.\w)")  # not inside an address or a compound
_FEWEST_PAPERS = 8
_LOWER_CASE_SHARE = 0.4
_ENOUGH_PAPERS = 50  # whatever the share: most papers write "Table"


def count_common_words(texts: Iterable[str]) -> list[str]:
    """Words in lower case in many papers, and in a good share of the papers that have them at all."""
    lower_case: Counter[str] = Counter()
    any_case: Counter[str] = Counter()
    for text in texts:
        words = set(_WORD.findall(text))
        lower_case.update(filter(str.islower, words))
        any_case.update(set(map(str.lower, words)))
    return sorted(
        word
        for word, papers in lower_case.items()
        if papers >= max(_FEWEST_PAPERS, min(_LOWER_CASE_SHARE * any_case[word], _ENOUGH_PAPERS))
    )
