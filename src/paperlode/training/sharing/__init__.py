"""Training, scoring and the study of the sharing models."""
