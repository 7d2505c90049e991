"""The settings of the two corpus flows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from paperlode.errors import UsageError
from paperlode.settings import REQUIRED, ClusterSettings, setting

Form = Literal["printed", "s2orc-older", "s2orc-newer"]
Unit = Literal["sentence", "section", "window"]
GIANT_FORMATS = ("parquet", "jsonl", "giant", "grobid")
DMDD_FORMATS = ("parquet", "jsonl", "conll", "docbin", "bmes", "label-studio")


@dataclass(frozen=True, kw_only=True)
class CorpusSettings(ClusterSettings):
    sources: list[str] = setting(REQUIRED, "Files, folders, globs or fsspec URLs.", metavar="SOURCE", argument=True)
    out: str = setting(REQUIRED, "An empty folder or s3:// URL for the corpus.", metavar="DEST")
    overwrite: bool = setting(False, "Replace the corpus that is in DEST.")
    seed: int = setting(0, "The same seed and sources give the same corpus.")

    def _require(self, lowest: int, highest: int | None, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if not (value >= lowest and (highest is None or value <= highest)):
                bounds = f"at least {lowest}" if highest is None else f"from {lowest} to {highest}"
                raise UsageError(f"--{name.replace('_', '-')} must be {bounds}, not {value}.")


@dataclass(frozen=True, kw_only=True)
class GiantSettings(CorpusSettings):
    formats: str = setting("parquet", f"Some of {', '.join(GIANT_FORMATS)}.", flag="--format", metavar="FORMAT,...")
    styles: list[str] | None = setting(
        None, "A CSL style's name or file. By default, all installed styles.", flag="--style", metavar="STYLE"
    )
    styles_per_record: int = setting(10, "In how many of the styles each record is printed. 0 means all.", metavar="N")
    form: Form = setting("printed", "The printed string, or one of S2ORC's glued forms.")
    numbering: float = setting(0.0, "Share of unnumbered strings that get a number.", metavar="SHARE")
    hyphens: float = setting(0.0, "Share of line ends that break a word.", metavar="SHARE")
    lost_spaces: float = setting(0.0, "Share of spaces that are lost.", metavar="SHARE")
    extra_spaces: float = setting(0.0, "Share of places beside punctuation that gain a space.", metavar="SHARE")
    ocr: float = setting(0.0, "Share of look-alike characters that are misread.", metavar="SHARE")

    def __post_init__(self) -> None:
        self._require(0, 1, "numbering", "hyphens", "lost_spaces", "extra_spaces", "ocr")
        self._require(0, None, "styles_per_record")
        choose(self.formats, GIANT_FORMATS)


@dataclass(frozen=True, kw_only=True)
class DmddSettings(CorpusSettings):
    formats: str = setting("parquet", f"Some of {', '.join(DMDD_FORMATS)}.", flag="--format", metavar="FORMAT,...")
    catalogs: list[str] | None = setting(
        None, "Your catalogue of datasets, added to the built-in one.", flag="--catalog", metavar="FILE"
    )
    labels: str | None = setting(
        None, "Each paper's datasets. By default, those that it names unambiguously.", metavar="FILE"
    )
    unit: Unit = setting("sentence", "What a sequence is. A window is 512 tokens, with 5% overlap.")
    test_share: float = setting(0.3, "Share of the papers in the test split.", metavar="SHARE")
    zero_shot: int = setting(10, "How many datasets to keep out of the train split.", metavar="N")
    negative_share: float = setting(0.2, "Share of the sequences with no mention. 1 keeps all.", metavar="SHARE")

    def __post_init__(self) -> None:
        self._require(0, 1, "test_share", "negative_share")
        self._require(0, None, "zero_shot")
        choose(self.formats, DMDD_FORMATS)


def choose(formats: str, known: Sequence[str]) -> list[str]:
    chosen = list(dict.fromkeys(formats.lower().replace(",", " ").split()))
    if not chosen or not set(chosen) <= set(known):
        raise UsageError(f"--format takes some of {', '.join(known)}, not {formats!r}.")
    return chosen
