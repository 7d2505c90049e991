"""The span taggers of the papers: a CRF, a BiLSTM with or without a CRF layer, and any Hugging Face encoder."""

from paperlode.models.span_tagger import ARCHITECTURES
from paperlode.training.architectures.training import BERT, load, predict, train

__all__ = ["ARCHITECTURES", "BERT", "load", "predict", "train"]
