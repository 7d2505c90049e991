"""Running the extractors on papers, and turning their rows into Arrow tables."""

import gc
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec
import pyarrow as pa

from paperlode.errors import PaperlodeError
from paperlode.extractors import Extractor, Row
from paperlode.paper import Paper
from paperlode.resources import Resources
from paperlode.schemas.table import Table
from paperlode.text.document import Document

Findings = dict[str, list[Row]]  # one paper's rows, by table
CHUNK_PAPERS = 100  # rows stay Python objects for this many papers at most
UNSTORABLE = (pa.ArrowException, OverflowError, UnicodeError)


class ExtractorError(PaperlodeError):
    def __init__(self, extractor: str, paper_id: str, cause: BaseException) -> None:
        super().__init__(f"The {extractor} extractor failed on paper {paper_id}: {type(cause).__name__}: {cause}"[:500])
        self.extractor = extractor


class Extraction:
    def __init__(self, extractors: Sequence[Extractor], resources: Resources) -> None:
        self._extractors = {extractor.name: extractor.load(resources) for extractor in extractors}

    def findings(self, paper: Paper, content_hash: str, skip: Collection[str] = ()) -> Findings:
        found: Findings = {"papers": [msgspec.structs.asdict(paper.metadata) | {"content_hash": content_hash}]}
        document = Document(paper)
        for name, extract in self._extractors.items():
            if name not in skip:
                try:
                    found |= extract(document)
                except MemoryError:
                    raise  # the machine's fault, not the paper's
                except Exception as error:
                    raise ExtractorError(name, paper.id, error) from error
        for rows in found.values():
            for row in rows:
                row["paper_id"] = paper.id
        return found


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Rows are many small objects. At Python's own threshold, each chunk sets off a walk over every loaded library."""
    thresholds = gc.get_threshold()
    gc.set_threshold(max(thresholds[0], 200_000))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def to_arrow(table: Table, papers: Iterable[Findings]) -> pa.Table:
    rows = [row for findings in papers for row in findings.get(table.name, ())]
    return pa.Table.from_arrays(pa.array(rows, pa.struct(table.arrow)).flatten(), schema=table.arrow)
