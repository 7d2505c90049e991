"""How time, memory and reading grow with the size of a shard, of a paper, of a release and of the metadata."""

import json
import random
import time
from pathlib import Path

from measuring import bucket, paperlode, repeated, running_prefect, show, unseen_records, write_shard


def shard_size(folder: Path) -> None:
    """A real shard's 54,000 papers against a tenth of them, on one worker."""
    with running_prefect(folder):
        for count in (5_400, 54_000):
            shard = write_shard(folder / f"{count}.gz", repeated(count))
            cost = paperlode("run", shard, "--out", folder / f"lake-{count}", "--workers", 1)
            show(
                f"{count:,} papers", f"{cost.cpu:.0f} CPU s, {count / cost.cpu:.1f} a CPU s, peak {cost.peak_mb:.0f} MB"
            )


def paper_size(folder: Path) -> None:
    """Odd papers, each at a tenth of its size and whole."""
    import paperlode as library

    papers = list(library.read(write_shard(folder / "some.gz", unseen_records()[:150])))
    prose = "\n\n".join(paper.text[block.start : block.end] for paper in papers for block in paper.blocks)
    entries = [paper.text[entry.start : entry.end] for paper in papers for entry in paper.entries]

    def with_references(count: int) -> dict:
        text, spans = "Text.\n\n", []
        for number, entry in enumerate(entries[:count]):
            spans.append({"start": len(text), "end": len(text) + len(entry), "attributes": {"id": f"b{number}"}})
            text += entry + "\n\n"
        return {"text": text, "annotations": {"bibentry": json.dumps(spans)}}

    kinds = {
        "ten times the usual length": lambda tenths: {"text": prose[: 43_000 * tenths]},
        "5,000 references": lambda tenths: with_references(500 * tenths),
        "430,000 characters without a space": lambda tenths: {"text": "".join(prose.split())[: 43_000 * tenths]},
    }
    library.extract(papers[:20])
    for label, content in kinds.items():
        seconds = []
        for tenths in (1, 10):
            shard = write_shard(folder / "odd.gz", [{"corpusid": 1, "content": content(tenths)}])
            started = time.process_time()
            library.extract(library.read(shard))
            seconds.append(time.process_time() - started)
        show(label, f"{seconds[1] * 1000:.0f} ms, {seconds[1] / seconds[0]:.1f} times a tenth of it")


def _tiny(number: int) -> dict:
    return {"corpusid": number, "content": {"text": f"Paper {number}."}}


def shard_count(folder: Path) -> None:
    """Planning and skipping 500 shards, with source and lake on S3."""
    import s3fs

    for number in range(500):
        write_shard(folder / "source" / f"part-{number:03}.gz", [_tiny(number)])
    with running_prefect(folder), bucket(folder) as s3:
        s3fs.S3FileSystem().put(str(folder / "source"), f"{s3}/source", recursive=True)
        command = ["run", f"{s3}/source", "--out", f"{s3}/lake", "--only", "citations"]
        show("planning 500 shards", f"{paperlode(*command, '--dry-run').wall:.1f} s")
        show("running them, one paper each", f"{paperlode(*command).wall:.1f} s")
        show("skipping them", f"{paperlode(*command).wall:.1f} s")
        show("status", f"{paperlode('status', f'{s3}/lake').wall:.1f} s")


def metadata_join(folder: Path, rows: int = 20_000_000) -> None:
    """Joining 20 million rows of `papers`, in two files, to 54,000 papers."""
    row = {
        "externalids": {"DOI": "10.5555/12345678", "PubMed": "12345678", "ArXiv": None},
        "title": "A title of about the length that the titles of scientific papers have",
        "venue": "Journal of Examples",
        "year": 2020,
        "s2fieldsofstudy": [{"category": "Biology", "source": "s2-fos-model"}],
    }
    for part in range(2):
        write_shard(folder / "papers" / f"{part}.gz", (row | {"corpusid": number} for number in range(part, rows, 2)))
    shard = write_shard(folder / "text.gz", map(_tiny, random.Random(0).sample(range(rows), 54_000)))
    with running_prefect(folder):
        command = ["run", shard, "--out", folder / "lake", "--only", "citations"]
        paperlode(*command)
        cost = paperlode(*command, "--metadata", folder / "papers")
    show(f"{rows:,} rows", f"{rows / cost.cpu:,.0f} a CPU s, peak {cost.peak_mb:.0f} MB")


def _two_releases(folder: Path, records: list[dict], shards: int) -> None:
    """The second is sharded anew, and one paper in twenty has changed."""
    chance = random.Random(0)
    for shard in range(shards):
        write_shard(folder / "2024-01-02" / f"{shard}.gz", records[shard::shards])
    records = chance.sample(records, len(records))
    records[::20] = [
        each | {"content": each["content"] | {"text": each["content"]["text"] + " "}} for each in records[::20]
    ]
    chance.shuffle(records)
    for shard in range(shards):
        write_shard(folder / "2024-01-09" / f"{shard}.gz", records[shard::shards])


def weekly(folder: Path) -> None:
    """A second release in which 5% of the papers changed: its CPU time, on 8,000 papers in two shards."""
    _two_releases(folder / "source", list(repeated(8_000)), 2)
    _two_releases(folder / "tiny", list(repeated(20)), 2)
    with running_prefect(folder):
        cpu = {
            (name, release): paperlode(
                "run", folder / name, "--out", folder / f"lake-{name}", "--release", release, "--workers", 1
            ).cpu
            for name in ("tiny", "source")
            for release in ("2024-01-02", "2024-01-09")
        }
    first, second = (cpu["source", release] - cpu["tiny", release] for release in ("2024-01-02", "2024-01-09"))
    show("first release; second, start-up aside", f"{first:.1f}; {second:.1f} CPU s: {second / first:.1%}")


def weekly_reading(folder: Path) -> None:
    """The bytes that a second release reads, by number of shards of 20 papers."""
    read = {}
    with running_prefect(folder):
        for shards in (2, 50, 200):
            _two_releases(source := folder / f"source-{shards}", list(repeated(20 * shards)), shards)
            for release in ("2024-01-02", "2024-01-09"):
                command = [
                    "run",
                    source,
                    "--out",
                    folder / f"lake-{shards}",
                    "--release",
                    release,
                    "--only",
                    "citations",
                ]
                read[shards] = paperlode(*command).read_mb
    for shards in (50, 200):
        extra = read[shards] - read[2]
        show(f"{shards} shards, start-up aside", f"{extra:.0f} MB, {extra / (shards - 2):.2f} MB a shard")
