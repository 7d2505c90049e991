"""JSON Lines with the table's own columns."""

from collections.abc import Iterable, Iterator

import msgspec

from paperlode.extractors import Row


def write_json_lines(rows: Iterable[Row]) -> Iterator[str]:
    encode = msgspec.json.Encoder().encode
    for row in rows:  # some readers take the two Unicode separators for line ends
        yield (
            encode(row).decode().replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
            + "\n"
        )
