"""Who shares their own data and code, where, and under which accession."""
