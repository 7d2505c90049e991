"""Labelled corpora made without annotators: synthetic reference strings, and weakly labelled dataset mentions."""
