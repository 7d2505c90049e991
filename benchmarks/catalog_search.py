"""The cost of searching papers for a catalogue's names, by its size: python benchmarks/catalog_search.py DATA"""

import random
import sys
import time
from pathlib import Path

from paperlode.catalogs.entity import Entity
from paperlode.catalogs.files import read_catalog
from paperlode.catalogs.matcher import Matcher
from paperlode.readers import read_records
from paperlode.text.document import Document
from paperlode.training.span_files import read_json_lines

SIZES = (600, 15_000)
ROUNDS = 5


def dataset_names(folder: Path) -> list[Entity]:
    """The Papers with Code dump, filled up with later names and the titles of social-science studies."""
    entities = {entity.name: entity for entity in read_catalog(folder / "pwc_datasets.json.gz")}
    for file, key in (("pwc_dataset_names_2025", "name"), ("icpsr_titles", "title")):
        for _, row in read_json_lines(folder / f"{file}.jsonl.gz"):
            entities.setdefault(row[key], Entity(row[key], row[key]))
    return list(entities.values())[: max(SIZES)]


def milliseconds_a_paper(matcher: Matcher, documents: list[Document]) -> float:
    start = time.process_time()
    for document in documents:
        matcher.find_in(document)
    return 1000 * (time.process_time() - start) / len(documents)


def main(data: Path) -> None:
    shard = data / "corpus/bench/s2orc/part-009.gz"
    with shard.open("rb") as file:
        documents = [Document(record.paper) for record in read_records(file, str(shard)) if record.paper]
    entities = dataset_names(data / "catalogs")
    for size in SIZES:
        matcher = Matcher(random.Random(0).sample(entities, size))
        best = min(milliseconds_a_paper(matcher, documents) for _ in range(ROUNDS))
        print(f"{size:>6} entries: {best:.2f} CPU ms a paper, best of {ROUNDS} rounds")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
