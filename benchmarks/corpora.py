"""The figures of docs/corpora.md: python benchmarks/corpora.py ../shared/data"""

import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from paperlode.catalogs.catalog import load_catalog
from paperlode.corpus.dmdd.evaluation import score_weak_labels
from paperlode.corpus.giant.checking import style_fault
from paperlode.corpus.giant.records import Record
from paperlode.corpus.giant.sources import read_bibliography
from paperlode.corpus.giant.styles import Style, StyleError, all_styles
from paperlode.corpus.giant.synthesis import Synthesis
from paperlode.resources import Resources
from paperlode.training.span_files import read_examples


def check_styles() -> None:
    faults = Counter(style_fault(Style(name)) for name in all_styles())
    print(f"{faults.pop(None)} of {len(all_styles())} styles render correctly. The others: {faults.most_common()}")


def time_rendering(records: list[Record]) -> None:
    synthesis, start = Synthesis(all_styles(), styles_per_record=10), time.process_time()
    examples, failures = synthesis.render(records[::4][:5000], synthesis.parts(0, 5000)[0])
    rate = len(examples) / (time.process_time() - start)
    print(f"{len(examples)} strings, {failures.total()} not printed, {rate:.0f} a CPU-second")


def compare_with_giant(records: list[Record], file: Path) -> None:
    """Where both generators print the same string, they should label it alike."""
    by_doi = {record["DOI"].lower(): record for record in records if "DOI" in record}
    by_style, counts = defaultdict(list), Counter[str]()
    for row in read_examples(file):
        if record := by_doi.get(str(row.doc).removeprefix("giant/").lower()):
            by_style[row.extra["style"].lstrip("_")].append((row, record))
    for name in sorted(by_style.keys() & set(all_styles())):
        style = Style(name)
        for row, record in by_style[name]:
            counts["rows"] += 1
            with suppress(StyleError):
                text, spans = style.render(record)
                if text == row.text:
                    counts["same text"] += 1
                    counts["GIANT's spans"] += len(row.spans)
                    counts["same spans"] += sum(span in spans for span in row.spans)
    print(f"Against {file.name}: {dict(counts)}")


def score_labels(data: Path) -> None:
    gold = list(read_examples(data / "datasets/gsap.dev.jsonl.gz"))
    for catalogs in ((), (("datasets", data / "catalogs/pwc_datasets.json.gz"),)):
        counts = score_weak_labels(gold, load_catalog("datasets", Resources(catalogs)))
        name = "Papers with Code" if catalogs else "built-in"
        print(f"gsap.dev, {name}: P {counts.precision:.1%}, R {counts.recall:.1%}, F1 {counts.f1:.1%}")


def main(data: Path) -> None:
    with (data / "references/records.csl.jsonl.gz").open("rb") as file:
        records = list(read_bibliography(file, "records"))
    check_styles()
    time_rendering(records)
    compare_with_giant(records, data / "references/giant.train.jsonl.gz")
    score_labels(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
