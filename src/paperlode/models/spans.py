"""From character spans to tokens."""

from paperlode.text.tokens import Tokens


def token_range(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """The first token that text[start:end] touches, and the one just past the last."""
    return int(tokens.ends.searchsorted(start, "right")), int(tokens.starts.searchsorted(end))
