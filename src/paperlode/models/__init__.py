"""What every model needs at inference: token features and model folders."""
