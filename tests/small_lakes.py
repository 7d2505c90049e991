"""Releases made from given rows, and one small enough to count on one's fingers."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

from paperlode.extractors import EXTRACTORS, TABLES
from paperlode.lake.manifests import Counts, ReleaseRecord, TableCounts
from paperlode.lake.reading import Lake
from paperlode.lake.release import Release
from paperlode.lake.store import Store


def store_release(location, *shards, name="default", **record):
    """Each shard gives the rows of the tables that were made for it. A column that a row lacks is null."""
    release, tables = Release(Store(str(location)), name), {}
    for number, shard in enumerate(shards):
        for table, rows in shard.items():
            pq.write_table(pa.Table.from_pylist(rows, TABLES[table].arrow), content := io.BytesIO())
            release.store.write(release.table_path(table, f"part-{number}"), content.getvalue())
            tables.setdefault(table, TableCounts()).rows += len(rows)
    papers = tables.get("papers", TableCounts()).rows
    defaults = {
        "state": "complete",
        "finished_at": "2024-05-06T07:08:09+00:00",
        "parts": {each.name: ["f1ngerpr1nt"] for each in EXTRACTORS if each.tables[-1].name in tables},
    }
    release.write_record(ReleaseRecord(name=name, counts=Counts(papers, papers), tables=tables, **defaults | record))
    return Lake(str(location), name)


def only(shard, *tables):
    return {name: shard[name] for name in ("papers", *tables)}


def paper(paper_id, year=None, venue=None, fields=None, **more):
    return {"paper_id": paper_id, "year": year, "venue": venue, "fields": fields, "title": f"Title {paper_id}", **more}


def mention(paper_id, name, role="used", section_class="method", ref_id=None, **more):
    return {
        "paper_id": paper_id,
        "mention": name,
        "sentence": f"Paper {paper_id} {role} {name} here.",
        "section_class": section_class,
        "entity_id": name.lower(),
        "entity_name": name,
        "in_catalog": name.isupper(),
        "role": role,
        "ref_id": ref_id,
        "score": 0.9,
        **more,
    }


def reference(paper_id, ref_id, title, **more):
    return {"paper_id": paper_id, "ref_id": ref_id, "raw": title or "", "title": title, "is_reference": True, **more}


def sharing(paper_id, availability=None, *flags):
    row = {"paper_id": paper_id, "availability": availability, "has_statement": availability is not None}
    return row | {flag: flag in flags for flag in ("shares_data", "shares_code", "reuses_data")}


def link(paper_id, repository, accession, role, **more):
    return {
        "paper_id": paper_id,
        "repository": repository,
        "accession": accession,
        "role": role,
        "subject": "data",
    } | more


FIRST = {
    "papers": [
        paper("1", 2020, "PLoS ONE", ["Biology", "Medicine"], doi="10.1000/a"),
        paper("2", 2020, "PLOS ONE", ["Biology"], pmcid="PMC22"),
        paper("3", 2021, "PLOS ONE", ["Biology"]),
    ],
    "software_mentions": [
        mention("1", "SPSS", ref_id="b1"),
        mention("1", "SPSS"),
        mention("1", "R", section_class="result", ref_id="b2"),
        mention("2", "SPSS", ref_id="b0"),
        mention("3", "R", "mentioned", "introduction"),
        mention("3", "R", ref_id="b1"),
        mention("3", "R", ref_id="b2"),
        mention("3", "NewTool", "created", "abstract"),
    ],
    "dataset_mentions": [mention("1", "GEO"), mention("2", "GEO", ref_id="b9"), mention("3", "GEO", "mentioned")],
    "bibliography": [
        reference("1", "b1", None, journal="Stat Softw", volume="3"),
        reference("1", "b2", "R: A language", year=2019, authors=[{"family": "Ihaka", "given": "R."}]),
        reference("2", "b0", None, journal="STAT SOFTW", volume="3"),
        reference("2", "b1", "Cited for nothing"),
        reference("2", "b2", "Publisher's note", is_reference=False),
        reference("3", "b1", "R: a language.", year=2019, doi="10.1000/r"),
        reference("3", "b2", "Another book"),
    ],
    "data_sharing": [
        sharing("1", "open_repository", "shares_data", "shares_code"),
        sharing("2", "on_request"),
        sharing("3", "open_repository", "shares_data", "reuses_data"),
    ],
    "data_links": [
        link("1", "geo", "GSE1", "created", url="https://example.org/GSE1"),
        link("1", "geo", "GSE2", "created"),
        link("1", "zenodo", "10.5281/zenodo.1", "created", subject="code"),
        link("3", "geo", None, "created"),
        link("3", "dryad", "10.5061/dryad.x", "created"),
        link("3", "pdb", "1ABC", "reused"),
        link("3", "sra", "SRP1", "mentioned"),
    ],
}
SECOND = {
    "papers": [paper("4", 2021, "ACL", ["Computing"]), paper("5"), paper("6", 2021, "ACL", [])],
    "software_mentions": [
        mention("4", "newtool", "shared"),
        mention("4", "newtool"),
        mention("4", "SPSS", "mentioned", "related_work"),
        mention("5", "R"),
    ],
    "dataset_mentions": [mention("4", "GEO"), *[mention("4", "OurCorpus", "created")] * 2],
    "bibliography": [],
    "data_sharing": [sharing("4", None, "shares_code"), sharing("5", "on_request"), sharing("6")],
    "data_links": [],
}
