"""How a run makes its rows: all that a worker needs, and the fingerprints that follow from it."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import msgspec
import polars as pl

from paperlode.errors import UsageError
from paperlode.extractors import EXTRACTORS, TABLES, Extractor, select_extractors
from paperlode.id_lists import paper_keys, read_ids
from paperlode.lake.manifests import Manifest, Selection, Shard, digest
from paperlode.lake.store import Store
from paperlode.paper import Paper
from paperlode.pipeline.attachments import Attachment, attach, local_path, share
from paperlode.pipeline.fingerprints import code_fingerprint
from paperlode.resources import Resources, catalog_option, model_option, split_option
from paperlode.settings import ExtractionSettings


class Recipe(msgspec.Struct, frozen=True):
    extractors: tuple[str, ...]
    catalogs: tuple[Attachment, ...]
    models: tuple[Attachment, ...]
    suites: tuple[Attachment, ...]
    ids: Attachment | None
    selection: Selection
    max_reject_share: float
    max_rejects: int

    def resources(self) -> Resources:
        return Resources(
            *(tuple((each.kind, local_path(each)) for each in group) for group in (self.catalogs, self.models))
        )

    def suite_files(self, table: str) -> list[Path]:
        return [local_path(suite) for suite in self.suites if suite.kind == table]

    def selector(self) -> Callable[[Paper], bool]:
        """Whether --ids and --sample let a paper through."""
        ids, sample = self.ids and read_ids(local_path(self.ids)), self.selection.sample
        return lambda paper: (not ids or not ids.isdisjoint(paper_keys(paper))) and (not sample or _lot(paper) < sample)

    def shared(self, store: Store) -> "Recipe":
        """The same recipe for workers that cannot see this machine's files."""
        groups = {
            name: tuple(share(each, store) for each in getattr(self, name)) for name in ("catalogs", "models", "suites")
        }
        return msgspec.structs.replace(self, **groups, ids=self.ids and share(self.ids, store))

    def part_fingerprints(self) -> dict[str, str]:
        return {extractor.name: self._fingerprint(extractor) for extractor in EXTRACTORS}

    def parts_beside(self, old: Manifest | None) -> tuple[str, ...]:
        """What to run when a shard's papers change: its other tables would go stale, whatever --only says."""
        return tuple(
            each.name for each in EXTRACTORS if each.name in self.extractors or (old and each.name in old.parts)
        )

    def reading_fingerprint(self, shard: Shard) -> str:
        code = [code_fingerprint(f"paperlode.{module}") for module in ("readers", "rows")]
        return digest(shard.version, self.selection, code, self._table_fingerprint("papers"))

    def installation(self) -> str:
        """Differs between machines whose results could not be mixed. Routing rests on the hashes of polars."""
        code = [code_fingerprint(f"paperlode.pipeline.{module}") for module in ("staging", "publishing")]
        return digest(self.part_fingerprints(), code, pl.__version__)

    def _fingerprint(self, extractor: Extractor) -> str:
        return digest(
            code_fingerprint(f"paperlode.{extractor.name}.extractor"),
            [(each.kind, each.digest) for each in self.catalogs if each.kind in extractor.catalogs],
            {each.kind: each.digest for each in self.models if each.kind in extractor.models},
            [self._table_fingerprint(table.name) for table in extractor.tables],
        )

    def _table_fingerprint(self, name: str) -> str:
        columns = [(column.name, str(column.type)) for column in TABLES[name].columns]
        return digest(columns, [suite.digest for suite in self.suites if suite.kind == name])


def _lot(paper: Paper) -> float:
    """A number from 0 to 1 that depends on the id alone, so that a sample holds the same papers in every release."""
    return int.from_bytes(hashlib.blake2b(paper.id.encode(), digest_size=8).digest()) / 2**64


def make_recipe(settings: ExtractionSettings) -> Recipe:
    if settings.sample is not None and not 0 < settings.sample <= 1:
        raise UsageError(f"--sample {settings.sample:g}: give a fraction above 0 and up to 1, such as 0.01.")
    if settings.limit is not None and settings.limit < 1:
        raise UsageError("--limit must be at least 1.")
    if not 0 <= settings.max_reject_share <= 1:
        raise UsageError("--max-reject-share must be a fraction from 0 to 1.")
    ids = attach("ids", settings.ids) if settings.ids else None
    ids_digest = digest(sorted(read_ids(local_path(ids)))) if ids else None
    return Recipe(
        extractors=tuple(extractor.name for extractor in select_extractors(settings.only or None)),
        catalogs=tuple(attach(*catalog_option(value)) for value in settings.catalogs or ()),
        models=tuple(attach(*model_option(value)) for value in settings.models or ()),
        suites=tuple(attach(*split_option("--suite", value, TABLES)) for value in settings.suites or ()),
        ids=ids,
        selection=Selection(ids_digest, settings.sample, settings.limit),
        max_reject_share=settings.max_reject_share,
        max_rejects=settings.max_rejects,
    )
