"""In-text citations, as the reader found them, with the part of the paper that each is in."""
