"""Training and evaluation of the tagger that finds dataset and software names."""
