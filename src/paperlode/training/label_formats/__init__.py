"""Labelled text as annotation tools save it: span JSON Lines, CoNLL, brat, spaCy's DocBin and Label Studio."""

from paperlode.training.label_formats.files import (
    SUFFIXES,
    Format,
    labels_used,
    read_as_given,
    read_labels,
    write_labels,
)

__all__ = ["SUFFIXES", "Format", "labels_used", "read_as_given", "read_labels", "write_labels"]
