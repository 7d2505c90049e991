"""Synthetic reference strings, after GIANT (Grennan et al. 2019): known records, printed in many styles."""
