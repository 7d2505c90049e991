"""What every model needs at inference: token features, model folders and span decoding."""
