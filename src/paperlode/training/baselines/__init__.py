"""The other systems that our models are measured against."""
