"""Words that a line break cut in two ("Im- ageNet"), which text from PDFs is full of, made whole again."""

import numpy as np

from paperlode.text.tokens import LOWER, SPACE, UPPER, Tokens

_HYPHEN, _SPACE = ord("-"), ord(" ")
_AFTER_LOOSE_HYPHEN = frozenset({"and", "or", "to", "vs", "versus"})  # "pre- and post-test"


def mend_words(text: str, tokens: Tokens) -> tuple[Tokens, Tokens]:
    """The tokens with each cut word as one: as they lie in the text, and as they would be spelt without the cut."""
    codes, classes, starts, ends = tokens.codes, tokens.classes, tokens.starts, tokens.ends
    hyphens = np.flatnonzero(codes.take(starts[1:-1]) == _HYPHEN) + 1
    at = starts[hyphens]
    is_cut = (starts[hyphens + 1] == at + 2) & (ends[hyphens - 1] == at) & (codes[at + 1] == _SPACE)
    is_cut &= ((classes[at - 1] == LOWER) | (classes[at - 1] == UPPER)) & (classes[starts[hyphens + 1]] == LOWER)
    hyphens = hyphens[is_cut]
    hyphens = hyphens[np.diff(hyphens, prepend=-3) > 2]
    tails = zip(hyphens.tolist(), starts[hyphens + 1].tolist(), ends[hyphens + 1].tolist(), strict=True)
    cuts = [(hyphen, start, end) for hyphen, start, end in tails if text[start:end] not in _AFTER_LOOSE_HYPHEN]
    if not cuts:
        return tokens, tokens
    spelt_codes, spelt_classes, spelt_ends, ends = codes.copy(), classes.copy(), ends.copy(), ends.copy()
    is_kept = np.ones(len(starts), np.bool_)
    for hyphen, start, end in cuts:
        spelt_codes[start - 2 : end - 2], spelt_classes[start - 2 : end - 2] = codes[start:end], classes[start:end]
        spelt_classes[end - 2] = classes[end] if end < len(classes) else SPACE
        ends[hyphen - 1], spelt_ends[hyphen - 1] = end, end - 2
        is_kept[hyphen : hyphen + 2] = False
    starts = starts[is_kept]
    return Tokens(codes, classes, starts, ends[is_kept]), Tokens(
        spelt_codes, spelt_classes, starts, spelt_ends[is_kept]
    )
