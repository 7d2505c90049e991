"""Catalogues of datasets and software: reading them, and finding their names in text."""
