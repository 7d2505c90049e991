"""What made a release, and how accurate that is. The figures are in data/accuracy.json."""

from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import msgspec

from paperlode.lake.manifests import ReleaseRecord
from paperlode.pipeline.recipe import make_recipe
from paperlode.settings import ExtractionSettings

ACCURACY = Path(__file__).parent / "data" / "accuracy.json"


class Measure(msgspec.Struct, forbid_unknown_fields=True):
    what: str
    score: str
    data: str


class Model(msgspec.Struct, forbid_unknown_fields=True):
    method: str
    measures: list[Measure]


class Part(NamedTuple):
    extractor: str
    model: Model
    fingerprints: list[str]  # none, when it was not run
    is_installed_one: bool


class Provenance(NamedTuple):
    version: str
    parts: list[Part]


def provenance(record: ReleaseRecord) -> Provenance:
    installed = installed_fingerprints()
    parts = []
    for name, model in msgspec.json.decode(ACCURACY.read_bytes(), type=dict[str, Model]).items():
        fingerprints = list(filter(None, record.parts.get(name, [])))
        parts.append(Part(name, model, fingerprints, fingerprints == [installed[name]]))
    return Provenance(version("paperlode"), parts)


def installed_fingerprints() -> dict[str, str]:
    """Those of a run with no options."""
    return make_recipe(ExtractionSettings(sources=[], out="")).part_fingerprints()
