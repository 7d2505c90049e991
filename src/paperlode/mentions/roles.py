"""What a paper does with a dataset or program: a linear model over the words around its name."""

import functools
import re
from pathlib import Path

from paperlode.mentions.attachment import WEIGHTS
from paperlode.mentions.values import Offsets
from paperlode.models.linear import LinearClassifier

MODEL_FILE = "roles.json.gz"
_TOKEN = re.compile(r"[^\W\d_]+|[(:,]")
_REACH = 70
_NEAR = 4
_CUES = {
    "self": "we our here",
    "use": "use used using uses performed conducted analyzed analysed calculated evaluate evaluated trained applied",
    "make": "present introduce developed propose describe created built construct constructed release called named",
    "share": "available downloaded download http https github license freely",
    "others": "previous previously existing recent recently such other several many popular widely commonly",
}
_CUE_OF_WORD = {word: cue for cue, words in _CUES.items() for word in words.split()}
# The labelled sentences come mostly from methods, where nearly everything is used.
_ODDS_OF_MENTIONED = {"introduction": 6.0, "related_work": 20.0}


@functools.cache
def load_role_model(folder: Path = WEIGHTS) -> LinearClassifier:
    return LinearClassifier.load(folder / MODEL_FILE)


def classify_role(model: LinearClassifier, features: list[str], section_class: str) -> str:
    probabilities = model.probabilities(features)
    if "cue self" not in features:
        probabilities["mentioned"] *= _ODDS_OF_MENTIONED.get(section_class, 1.0)
    return max(probabilities, key=probabilities.__getitem__)


def role_features(text: str, sentence: Offsets, name: Offsets, is_well_known: bool) -> list[str]:
    before = _TOKEN.findall(text[max(sentence[0], name[0] - _REACH) : name[0]].lower())
    after = _TOKEN.findall(text[name[1] : min(sentence[1], name[1] + _REACH)].lower())
    cues = _cues(text[slice(*sentence)])
    return [
        f"known {is_well_known}",
        f"left {before[-1:]}",
        f"left {before[-2:]}",
        f"right {after[:1]}",
        f"right {after[:2]}",
        *[f"near {word}" for word in before[-_NEAR:]],
        *[f"after {word}" for word in after],
        *before,
        *cues,
        *[f"{cue} {is_well_known}" for cue in cues],
    ]


@functools.lru_cache(8)
def _cues(sentence: str) -> list[str]:
    cues = sorted({_CUE_OF_WORD[word] for word in _CUE_OF_WORD.keys() & _TOKEN.findall(sentence.lower())})
    return [f"cues {cues}", *(f"cue {cue}" for cue in cues)]
