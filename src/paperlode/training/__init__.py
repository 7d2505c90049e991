"""Training and evaluation. Only this package imports torch."""
