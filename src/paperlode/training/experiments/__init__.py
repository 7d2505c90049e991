"""The four papers' studies. Each has a module whose `run` yields its figures."""
