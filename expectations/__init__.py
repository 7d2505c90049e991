"""Great Expectations suites, and running them."""
