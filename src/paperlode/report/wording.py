"""Numbers and names as the page writes them."""

from paperlode.answers.database import Row

NOUNS = {"software": "program", "dataset": "dataset"}
NO_YEAR = "No year"
NOT_ANALYSED = "not analysed"


def number(value: int | None) -> str:
    return NOT_ANALYSED if value is None else f"{value:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float | None) -> str:
    """Only none is 0%, and only all is 100%."""
    if share is None:
        return "–"
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.99 < share < 1 else f"{share:.0%}"


def fraction(row: Row) -> str:
    return f"{row['numerator']:,} of {row['denominator']:,}"


def interval(row: Row) -> str:
    return f"{100 * row['low']:.1f}–{row['high']:.1%}" if row["denominator"] else "–"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
