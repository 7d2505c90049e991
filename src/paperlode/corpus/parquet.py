"""Examples as Parquet."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from paperlode.schemas.table import INTEGER, TEXT, TEXTS

_OFFSETS = [("start", INTEGER), ("end", INTEGER)]
_MENTIONS = pa.list_(pa.struct([*_OFFSETS, ("label", TEXT), ("entity", TEXT), ("stage", INTEGER)]))

REFERENCES = pa.schema(
    {
        "doc": TEXT,
        "text": TEXT,
        "spans": pa.list_(pa.struct([*_OFFSETS, ("label", TEXT)])),
        "style": TEXT,
        "type": TEXT,
        "printed_start": INTEGER,
    }
)
SEQUENCES = pa.schema(
    {"doc": TEXT, "section": TEXT, "start": INTEGER, "text": TEXT, "spans": _MENTIONS, "tokens": TEXTS, "tags": TEXTS}
)
PAPERS = pa.schema(
    {
        "doc": TEXT,
        "text": TEXT,
        "spans": _MENTIONS,
        "datasets": TEXTS,
        "sections": pa.list_(pa.struct([*_OFFSETS, ("name", TEXT)])),
    }
)


def write_parquet(path: Path, rows: Iterable[dict[str, Any]], schema: pa.Schema) -> None:
    """Keys that the schema lacks are left out."""
    pq.write_table(pa.Table.from_pylist(list(rows), schema), path, compression="zstd")
