"""The extractor of named software."""
