"""Papers a CPU-second beside the peers, each stage's share, and each interface on a small and a large input."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import msgspec
import peers
from isal import igzip
from measuring import BIN, DATA, UNSEEN, bucket, measure, paperlode, repeated, running_prefect, show, write_shard

import paperlode as library
from paperlode.rows import rare_garbage_collection

LARGE = 2_500


def throughput(folder: Path) -> None:
    """Papers a CPU-second, on 2,500 papers: the unseen ones, repeated under new ids."""
    show("decompressing and decoding alone", f"{peers.floor():,.0f}")
    show("bert-base over every sentence, for one task", f"{peers.accurate_peer():.2f}")
    fast = peers.fast_peer(folder)
    show("CRFs and regexes, over paragraphs and entries", f"{fast:.1f}")
    large, tiny = write_shard(folder / "large.gz", repeated(LARGE)), write_shard(folder / "tiny.gz", repeated(5))
    with running_prefect(folder):
        whole, start_up = (paperlode("run", shard, "--out", folder / shard.stem).cpu for shard in (large, tiny))
    rate = LARGE / (whole - start_up)
    show("paperlode run, start-up aside", f"{rate:.1f}: {rate / fast:.1f} times the CRFs")
    show("its start-up", f"{start_up:.1f} CPU s")


@rare_garbage_collection()
def stages(folder: Path) -> None:
    """CPU milliseconds a paper in each stage, on the unseen papers, each once."""
    from paperlode.expectations.gate import Gate
    from paperlode.extractors import EXTRACTORS, TABLES
    from paperlode.pipeline.table_files import TableFile
    from paperlode.readers import content_hash
    from paperlode.resources import Resources
    from paperlode.rows import to_arrow
    from paperlode.text.document import Document

    spent: Counter[str] = Counter()

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        started = time.process_time()
        yield
        spent[name] += time.process_time() - started

    library.extract(next(library.read(UNSEEN[0])))
    with stage("reading"):
        papers = {paper.id: paper for paper in library.read(*UNSEEN) if content_hash(paper)}
    extractors, findings = {each.name: each.load(Resources()) for each in EXTRACTORS}, []
    for paper in papers.values():
        document, found = Document(paper), {}
        for name, extract in extractors.items():
            with stage("datasets and software" if name in ("datasets", "software") else name):
                found |= extract(document)
        findings.append({name: [row | {"paper_id": paper.id} for row in rows] for name, rows in found.items()})
    import great_expectations  # noqa: F401  (importing it is start-up)

    for name in findings[0]:
        with stage("Arrow and Parquet"), TableFile(folder / name, TABLES[name].arrow) as file:
            file.write(rows := to_arrow(TABLES[name], findings))
        with stage("validation"):
            (gate := Gate(TABLES[name])).add(rows, papers)
            gate.check()
    for name, seconds in spent.items():
        show(name, f"{1000 * seconds / len(papers):5.2f} ms {seconds / spent.total():4.0%}")


def workers(folder: Path) -> None:
    """Wall time of two shards of 2,500 papers on one worker and on two, start-up aside."""
    for name, count in (("large", LARGE), ("tiny", 5)):
        records = list(repeated(2 * count))
        for part in range(2):
            write_shard(folder / name / f"{part}.gz", records[part::2])
    with running_prefect(folder):
        wall = {
            (name, count): paperlode("run", folder / name, "--out", folder / f"{name}-{count}", "--workers", count).wall
            for name in ("large", "tiny")
            for count in (1, 2)
        }
    one, two = (wall["large", count] - wall["tiny", count] for count in (1, 2))
    show("one worker; two", f"{one:.1f}; {two:.1f} s: {one / two:.2f} times")


def interfaces(folder: Path) -> None:
    """Wall seconds from a cold start: a small input; a large one."""
    demo = Path(library.__file__).parent / "data" / "demo" / "s2orc.jsonl"
    papers = list(library.read(*UNSEEN))
    entries = [" ".join(paper.text[entry.start : entry.end].split()) for paper in papers for entry in paper.entries]
    (one := folder / "one.txt").write_text(entries[0], "utf-8")
    (many := folder / "many.txt").write_text("\n".join(entries), "utf-8")

    def both(label: str, *commands: list[object]) -> None:
        show(label, "; ".join(f"{measure(*command).wall:.2f}" for command in commands))

    def python(expression: str) -> list[object]:
        return [BIN / "python", "-c", f"import paperlode; paperlode.extract({expression})"]

    cli, lakes, sources = BIN / "paperlode", [folder / "small", folder / "large"], [[demo], UNSEEN]
    both("--help", [cli, "--help"])
    both(
        "extract: one string; one paper",
        python("'We ran SPSS 22.'"),
        python(f"next(paperlode.read({str(UNSEEN[0])!r}))"),
    )
    both(f"parse: 1 reference; {len(entries):,}", [cli, "parse", one], [cli, "parse", many])
    both(
        "run on the demo, temporary server: new database; used",
        *([cli, "run", demo, "--out", folder / name] for name in "ab"),
    )
    with running_prefect(folder), bucket(folder) as s3:
        runs = [[cli, "run", *source, "--out", lake] for source, lake in zip(sources, lakes, strict=True)]
        both(f"run, with a server: the demo; {len(papers)} papers", *runs)
        both("the same, to S3", *([cli, "run", *source, "--out", f"{s3}/{len(source)}"] for source in sources))
        both("a run with nothing to do", *runs)
        both(
            "corpus dmdd",
            *([cli, "corpus", "dmdd", *source, "--out", folder / f"d{len(source)}"] for source in sources),
        )
        records = islice(igzip.open(DATA / "references" / "records.csl.jsonl.gz"), 0, None, 40)
        items = [msgspec.json.decode(line) for line in records]
        files = [write_shard(folder / f"records-{count}.jsonl.gz", items[:count]) for count in (1, 500)]
        giant = ([cli, "corpus", "giant", file, "--out", folder / f"g-{file.stem}"] for file in files)
        both("corpus giant: 10 strings; 5,000", *giant)
        query = "select entity_name, count(*) from software_mentions group by all"
        both("sql on those lakes", *([cli, "sql", lake, query] for lake in lakes))
        both("sql on S3", *([cli, "sql", f"{s3}/{number}", query] for number in (1, 2)))
    both(
        "export of the bibliography as BibTeX",
        *([cli, "export", lake, "bibliography", "--format", "bibtex"] for lake in lakes),
    )
    both("report", *([cli, "report", lake, "--out", folder / "report.html"] for lake in lakes))
    both("status", *([cli, "status", lake] for lake in lakes))
