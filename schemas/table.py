"""What a table declaration holds, and the columns that many tables share."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

FORMAT_VERSION = 1
TEXT, INTEGER, NUMBER, BOOLEAN = pa.string(), pa.int32(), pa.float32(), pa.bool_()
TEXTS = pa.list_(TEXT)
SECTION_CLASSES = ("abstract", "introduction", "related_work", "method", "result", "conclusion", "other")
YEARS = (1000, 2050)


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    description: str
    required: bool = False
    values: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None


@dataclass(frozen=True)
class Table:
    name: str
    row: str  # what a row is
    columns: tuple[Column, ...]
    key: tuple[str, ...]  # the columns that tell rows apart
    quote: str | None = None  # the column that equals the paper's text from char_start to char_end

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def arrow(self) -> pa.Schema:
        fields = [pa.field(each.name, each.type, metadata={"description": each.description}) for each in self.columns]
        return pa.schema(fields, {"description": self.row, "paperlode_format": str(FORMAT_VERSION)})


def score(meaning: str) -> Column:
    return Column("score", NUMBER, meaning, required=True, bounds=(0, 1))


PAPER_ID = Column("paper_id", TEXT, "The corpus id, else the DOI or PMC id, else a hash of the content.", required=True)
OFFSETS = (
    Column("char_start", INTEGER, "Offset of the first character in the paper's text.", required=True),
    Column("char_end", INTEGER, "Offset just past the last character.", required=True),
)
SECTION_CLASS = Column("section_class", TEXT, "The part of the paper.", required=True, values=SECTION_CLASSES)
