"""The part of a paper that each heading opens."""

from paperlode.text.sections.classifier import classify_headings

__all__ = ["classify_headings"]
