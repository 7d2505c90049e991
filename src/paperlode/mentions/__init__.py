"""What dataset and software mentions share: finding names, linking them, and reading what is said about them."""
