"""Training and scoring the section classes."""
