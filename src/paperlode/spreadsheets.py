"""Tables as people save them from a spreadsheet: any separator, any header case, blank rows, a title on top."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path

from paperlode.errors import UsageError

Columns = Mapping[str, Collection[str]]  # each column's name, and the other headers that mean it
NumberedRow = tuple[int, dict[str, str]]

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50


def column_names(columns: Columns) -> dict[str, str]:
    """The column that each header means, by `header_key`."""
    return {header_key(header): name for name, others in columns.items() for header in (name, *others)}


def header_key(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold())


def read_table(path: Path, columns: Columns, required: Collection[str]) -> list[NumberedRow]:
    """Each row's line number and its trimmed cells. Unknown columns are left out, and missing ones are empty."""
    return parse_table(read_text(path), str(path), columns, required)


def read_text(path: Path) -> str:
    """A user's text file, or a UsageError that says why it cannot be read."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error


def parse_table(text: str, source: str, columns: Columns, required: Collection[str]) -> list[NumberedRow]:
    """As `read_table`, for text that is already read. `source` names it in messages."""
    separator, header_line, header = _find_header(text, source, columns, required)
    table = []
    for line, cells in _rows(text, separator, source, strict=True):
        if line <= header_line or _is_comment(cells):
            continue
        if any(cells[len(header) :]):
            raise UsageError(
                f"{source}, line {line}: {len(cells)} cells under {len(header)} headers. "
                f"Put a cell that holds {separator!r} in double quotes."
            )
        row = dict.fromkeys(columns, "") | {name: cell for name, cell in zip(header, cells, strict=False) if name}
        repeats_header = all(header_key(row[name]) == header_key(name) for name in required)
        if any(row.values()) and not repeats_header:
            table.append((line, row))
    return table


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ")


def _find_header(text: str, source: str, columns: Columns, required: Collection[str]) -> tuple[str, int, list[str]]:
    """The separator and row that name the most columns. An unknown column's name is empty."""
    names = column_names(columns)
    readings = [
        (separator, line, [names.get(header_key(cell), "") for cell in cells])
        for separator in _SEPARATORS
        for line, cells in islice(_rows(text, separator, source, strict=False), _ROWS_ABOVE_HEADER)
    ]
    complete = [reading for reading in readings if set(required) <= set(reading[2])]
    if not complete:
        raise UsageError(
            f"{source} has no header row with {' and '.join(map(repr, required))}. "
            f"Add one; the columns are {', '.join(columns)}."
        )
    separator, line, header = max(complete, key=lambda each: (len(set(each[2]) - {""}), len(each[2]), -each[1]))
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise UsageError(f"{source}, line {line}: two columns mean {repeated[0]!r}. Remove or rename one.")
    return separator, line, header


def _rows(text: str, separator: str, source: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Rows that are not blank. Unless `strict`, they stop at one that this separator cannot split."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(trimmed := [cell.strip() for cell in cells]):
                yield line, trimmed
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise UsageError(f"{source}, line {line}: {error}. Check the double quotes in that row.") from error
