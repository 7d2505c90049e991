"""The reference parser beside a CRF, and on S2ORC's glued entries: python benchmarks/references.py DATA"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from paperlode.models.crf import Crf
from paperlode.models.folder import open_model
from paperlode.models.sequences import Row
from paperlode.models.span_tagger import SpanTagger
from paperlode.readers import read_records
from paperlode.references import extractor
from paperlode.references.formats import WRITERS
from paperlode.references.lists import split_list
from paperlode.references.parser import stream_references
from paperlode.resources import Resources
from paperlode.text.document import Document
from paperlode.training import architectures
from paperlode.training.references.evaluation import score_examples, score_pairs
from paperlode.training.references.glued_scores import FORMS, glued_accuracy
from paperlode.training.settings import ModelSettings
from paperlode.training.span_files import Example, read_examples

TEST_SETS = ("grobid", "cora", "webcs", "fluxcim", "giant")
SHARDS = {"with spans": "bench/s2orc/part-009.gz", "without spans": "s2orc_rebuilt/s2orc/part-000.gz"}
ROUNDS = 5


def best_seconds(*runs: Callable[[], object]) -> list[float]:
    """The runs take turns, so that a busy machine slows them alike."""

    def seconds(run: Callable[[], object]) -> float:
        start = time.process_time()
        run()
        return time.process_time() - start

    return [min(times) for times in zip(*([seconds(run) for run in runs] for _ in range(ROUNDS)), strict=True)]


def compare_with_crf(sets: dict[str, list[Example]], crf: SpanTagger) -> None:
    for name, gold in sets.items():
        theirs = score_pairs(zip(gold, architectures.predict(crf, gold), strict=True)).macro_f1
        print(f"{name:<8} macro F1: paperlode {score_examples(gold).macro_f1:.3f}, CRF {theirs:.3f}")
    texts = [example.text for gold in sets.values() for example in gold]
    pasted = "\n".join(texts)
    ours, theirs = best_seconds(
        lambda: sum(map(len, WRITERS["jsonl"](stream_references(split_list(pasted))))),
        lambda: sum(map(len, crf([Row(text) for text in texts]))),
    )
    print(f"References a CPU-second: paperlode {len(texts) / ours:,.0f} (normalised, as JSON), ", end="")
    print(f"CRF {len(texts) / theirs:,.0f} (labels only): {theirs / ours:.2f} times")


def score_glued(examples: list[Example]) -> None:
    for form in FORMS:
        for with_spans in (True, False):
            shares = ", ".join(
                f"{name} {share:.1%}" for name, share in glued_accuracy(examples, form, with_spans).items()
            )
            print(f"Glued, {form} form, {'with' if with_spans else 'without'} spans: {shares}")


def time_papers(name: str, shard: Path) -> None:
    with shard.open("rb") as file:
        documents = [Document(record.paper) for record in read_records(file, str(shard)) if record.paper]
    extract = extractor.load(Resources())
    [seconds] = best_seconds(lambda: sum(len(extract(document)) for document in documents))
    entries = sum(len(document.paper.entries) for document in documents) / len(documents)
    print(f"Papers {name}: {1000 * seconds / len(documents):.1f} CPU ms for {entries:.0f} entries")


def main(data: Path) -> None:
    sets = {name: list(read_examples(data / "references" / f"{name}.test.jsonl.gz")) for name in TEST_SETS}
    with tempfile.TemporaryDirectory() as folder:
        training = list(read_examples(data / "references" / "grobid.train.jsonl.gz"))
        architectures.train("references", training, Path(folder), ModelSettings(arch="crf"))
        model = open_model(Path(folder), "references")
        compare_with_crf(sets, SpanTagger(model, Crf(model, scores=False)))
    score_glued([example for gold in sets.values() for example in gold])
    for name, shard in SHARDS.items():
        time_papers(name, data / "corpus" / shard)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
