"""A corpus of dataset mentions by distant supervision, after DMDD (Pan et al. 2023)."""
