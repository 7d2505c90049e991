"""What training takes, on the command line and as a flow."""

from dataclasses import dataclass

from paperlode.settings import REQUIRED, FlowSettings, setting


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """Which model is trained, and how."""

    arch: str | None = setting(
        None,
        "Train one of the papers' models, in place of fine-tuning: crf, bilstm, bilstm-crf or encoder; "
        "for sharing, tree, naive-bayes or svm.",
        metavar="NAME",
    )
    vectors: str | None = setting(None, "For the BiLSTMs: GloVe or word2vec vectors.", metavar="FILE")
    spacy: str | None = setting(None, "For crf: an installed spaCy pipeline, for parts of speech.", metavar="NAME")
    encoder: str | None = setting(None, "For encoder: a Hugging Face name or folder, or else BERT.", metavar="NAME")
    unit: str | None = setting(None, "For encoder: what it reads, a sentence, section or window.", metavar="UNIT")
    max_length: int | None = setting(None, "For encoder: word pieces in a window. By default, 512.", metavar="N")
    width: int | None = setting(None, "For the BiLSTMs: units in each direction. By default, 128.", metavar="N")
    layers: int | None = setting(None, "For the BiLSTMs: layers. By default, one.", metavar="N")
    features: str | None = setting(None, "For sharing's classifiers: cues, words or both.", metavar="NAME")
    epochs: int | None = setting(None, "Passes over the labels. By default, what suits the model.", metavar="N")
    steps: int | None = setting(None, "For the BiLSTMs and encoder: batches to train on, not epochs.", metavar="N")
    batch_size: int | None = setting(None, "For the BiLSTMs and encoder. By default, 16.", metavar="N")
    learning_rate: float | None = setting(None, "For the BiLSTMs and encoder: the highest rate.", metavar="RATE")
    seed: int = setting(0, "Decides the split, the order of the examples and the first weights.", metavar="N")


@dataclass(frozen=True, kw_only=True)
class TrainSettings(ModelSettings):
    task: str = setting(REQUIRED, "datasets, software, references or sharing.", metavar="TASK", argument=True)
    data: str = setting(REQUIRED, "Your labels, in any of the label formats.", metavar="FILE")
    out: str = setting(REQUIRED, "The model folder to write.", metavar="DIR")
    base: str | None = setting(None, "Fine-tune this model of yours, not the shipped one.", metavar="DIR")
    hold_back: float = setting(0.2, "The share of the documents kept out of training, to score on.", metavar="FRACTION")


@dataclass(frozen=True, kw_only=True)
class TrainFlowSettings(TrainSettings, FlowSettings):
    """What the flow takes."""


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(ModelSettings):
    """The settings of the model are for `folds`."""

    task: str = setting(
        REQUIRED, "references, datasets, software, sharing, entities or sections.", metavar="TASK", argument=True
    )
    files: list[str] = setting(REQUIRED, "Labels in any format, each scored by itself.", metavar="FILE", argument=True)
    model: str | None = setting(None, "Score this, not the shipped model.", metavar="[TASK=]DIR")
    predictions: str | None = setting(None, "Score another system's output for the file.", metavar="FILE")
    catalogs: list[str] | None = setting(None, "Your catalogue.", flag="--catalog", metavar="[KIND=]FILE")
    match: str = setting("exact", "What counts: exact, overlapping or token; or all.", metavar="NAME,...")
    slices: bool = setting(False, "Also score the long texts, and those with several mentions.")
    errors: str | None = setting(None, "List the errors in this file, as JSON Lines.", metavar="FILE")
    folds: int | None = setting(None, "Cross-validate: train K times, each without a part of the file.", metavar="K")
    agreement: bool = setting(False, "Give Fleiss' kappa between the files, one for each annotator.")
    as_json: bool = setting(False, "Print JSON Lines, not tables.", flag="--json")
