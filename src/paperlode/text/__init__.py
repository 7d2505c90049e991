"""Tokens, sentences and section classes: worked out once for a paper, and used by every extractor."""
