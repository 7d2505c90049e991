"""Training and evaluation of the reference parser."""
