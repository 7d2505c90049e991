"""Reference strings and bibliography entries in, rows of the `bibliography` table out."""
