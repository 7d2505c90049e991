"""The recipe of the shipped sharing model."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from paperlode.readers import read_records
from paperlode.sharing.evidence import PLAIN_DEPOSIT, Evidence, gather_evidence
from paperlode.sharing.model import SHIPPED
from paperlode.sharing.reading import Reading
from paperlode.sharing.statements import NOTHING
from paperlode.sharing.wording import describe
from paperlode.spreadsheets import read_table
from paperlode.training.sharing.examples import (
    Bag,
    bags_of,
    balanced,
    is_case_of,
    read,
    role_bags,
    sentence_bags,
    statement_examples,
)
from paperlode.training.sharing.fitting import fit
from paperlode.training.sharing.labelled import Labelled, as_paper, read_labelled, read_set

WRITTEN = Path(__file__).parent / "data" / "written.tsv"
CORPUS_LABELS = Path(__file__).parent / "data" / "corpus_labels.csv"
CORPUS_SHARDS = ("s2orc_rebuilt/s2orc/*.gz", "bench/s2orc/part-00[0-8].gz")
PROSE_SENTENCES = 3  # from each paper
SPLITS = ("train",)


def rebuild(data: Path, out: Path | None, work: Path) -> Path:
    fit(training_bags(data)).save(out or SHIPPED)
    return out or SHIPPED


def training_bags(data: Path, splits: Sequence[str] = SPLITS) -> list[Bag]:
    statements = read_set(data, "medrxiv_statements", splits) + read_set(data, "nature_statements", splits)
    # An excerpt that is `not_open` may report a deposit whose link was dead, so it teaches nothing.
    excerpts = [row for row in read_set(data, "charite_statements", splits) if row["label"] in ("own_open", "reused")]
    corpus = list(_labelled_papers(data / "corpus"))
    return [
        *balanced(_case_bags(data, "elife", ("repositories", "accessions"), splits), weight=1.5),
        *balanced(_case_bags(data, "mdc", ("accessions",), splits)),
        *balanced(bags_of(read_set(data, "piwowar_accessions", splits))),
        *balanced(bags_of(excerpts), weight=0.7),
        *balanced(bag for row in statements for bag in _statement_bags(row)),
        *balanced(bags_of(read_labelled(WRITTEN)), weight=2),
        *balanced((bag for reading, labels in corpus for bag in _labelled_bags(reading, labels)), weight=1.5),
        *balanced((bag for reading, _ in corpus for bag in islice(_prose_bags(reading), PROSE_SENTENCES)), weight=0.4),
    ]


def _case_bags(data: Path, source: str, kinds: Sequence[str], splits: Sequence[str]) -> Iterator[Bag]:
    """Each case in its whole article, as the extractor will meet it."""
    articles = {row["doc"]: row for row in read_set(data, f"{source}_articles", splits)}
    cases = [row for kind in kinds for row in read_set(data, f"{source}_{kind}", splits) if not row.get("disputed")]
    evidence = {doc: gather_evidence(read(as_paper(articles[doc]))) for doc in {case["doc"] for case in cases}}
    for case in cases:
        places = [each for each in evidence[case["doc"]] if any(is_case_of(case, hit) for hit in each.hits)]
        # A download from GBIF gets a DOI of its own, which the annotators count as created. The data are others'.
        created = case["label"] == "created" and case["repository"] != "10.15468"
        yield from role_bags(places if created else _without_deposits(places), created, case["doc"])
        if all(context["kind"] == "table_row" for context in case["contexts"]):
            yield from bags_of([case])  # the row without the rest of its table, as a PDF parser may leave it


def _without_deposits(evidence: Sequence[Evidence]) -> list[Evidence]:
    """The publishers' lists miss some deposits that the text plainly reports."""
    return [each for each in evidence if PLAIN_DEPOSIT not in each.features]


def _statement_bags(row: Labelled) -> Iterator[Bag]:
    reading = read(as_paper(row))
    concepts = {concept for passage in reading.passages for concept in reading.wording(passage).concepts}
    label = _as_we_define_it(row["label"], concepts)
    if label and reading.passages:
        yield Bag("availability", statement_examples(reading, reading.passages), label, row["doc"])
        if len(reading.passages) == 1 and label in ("on_request", "in_article", "future", "open_repository"):
            bags = sentence_bags(reading, reading.passages, label, row["doc"])
            yield from (bag for bag in bags if bag.classifier == "gate")


def _as_we_define_it(label: str, concepts: set[str]) -> str | None:
    """The coders' label, or None where their code book and ours differ."""
    if label == "open_repository" and "OBTAIN" in concepts:
        return None  # they do not tell own data from others'
    if label == "controlled_repository" and not concepts & {"CONTROLLED", "RESTRICT", "APPLY", "REQUEST"}:
        return None  # they count open sequence archives as controlled
    if label == "not_available" and not concepts & {"NOT", "RESTRICT"}:  # they put every vague answer here
        if concepts & {"OPEN", "OBTAIN", "PRIOR"}:
            return "third_party"
        return label if "AVAILABLE" in concepts else NOTHING
    return label


def _labelled_papers(corpus: Path) -> Iterator[tuple[Reading, list[tuple[int, str]]]]:
    """Model-labelled sentences of real papers, which are stored as a paper's id and an offset."""
    labels: dict[str, list[tuple[int, str]]] = {}
    for _, row in read_table(CORPUS_LABELS, dict.fromkeys(("paper_id", "offset", "label"), ()), ["label"]):
        labels.setdefault(row["paper_id"], []).append((int(row["offset"]), row["label"]))
    for shard in sorted(path for pattern in CORPUS_SHARDS for path in corpus.glob(pattern)):
        with shard.open("rb") as stream:
            papers = [each.paper for each in read_records(stream, str(shard)) if each.paper and each.paper.id in labels]
        yield from ((read(paper), labels[paper.id]) for paper in papers)


def _labelled_bags(reading: Reading, labels: Sequence[tuple[int, str]]) -> Iterator[Bag]:
    for offset, label in labels:
        if passage := reading.passage_at(offset):
            yield from sentence_bags(reading, [passage], label, reading.document.paper.id)


def _prose_bags(reading: Reading) -> Iterator[Bag]:
    """Ordinary sentences, which say nothing of availability, for they lack every word that could."""
    for passage in reading.passages:
        if passage.before and not passage.zone and not reading.passage_at(passage.before[0]):
            yield Bag("availability", [describe(reading.wording_before(passage))], NOTHING, reading.document.paper.id)
