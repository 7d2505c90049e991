"""The extractor of named datasets and databases."""
