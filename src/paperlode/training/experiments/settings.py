"""What an experiment takes."""

from dataclasses import dataclass

from paperlode.settings import REQUIRED, setting

STUDIES = ("dmdd", "giant", "sharing", "software")


@dataclass(frozen=True, kw_only=True)
class ExperimentSettings:
    study: str = setting(REQUIRED, "dmdd, giant, sharing or software.", metavar="STUDY", argument=True)
    data: str = setting(REQUIRED, "The folder of labelled corpora.", metavar="DIR")
    out: str = setting(REQUIRED, "Where the table and plot go, and the steps that a rerun skips.", metavar="DIR")
    full: bool = setting(False, "The paper's protocol, which needs a GPU. By default it is scaled down to minutes.")
    runs: int | None = setting(None, "Seeds for a mean and deviation. By default one, and three if full.", metavar="N")
    encoder: list[str] | None = setting(
        None, "dmdd, software: Hugging Face encoders to compare. By default MiniLM, and BERT if full.", metavar="NAME"
    )
    long_encoder: str | None = setting(None, "dmdd: one that reads 4,096 pieces, such as Longformer.", metavar="NAME")
    colbert: str | None = setting(None, "dmdd: a ColBERT model, in place of ColBERTv2.", metavar="NAME")
    vectors: list[str] | None = setting(None, "dmdd: GloVe or word2vec vectors, each for a BiLSTM.", metavar="FILE")
    spacy: str | None = setting(None, "dmdd: an installed spaCy pipeline, for the CRF.", metavar="NAME")
    listing: str | None = setting(None, "sharing: a repository's list of `paper` and `accession`.", metavar="FILE")
    papers: list[str] | None = setting(None, "sharing: papers to search for deposits not in it.", metavar="SOURCE")
