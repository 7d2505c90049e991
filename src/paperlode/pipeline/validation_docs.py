"""Gathering a release's validation results, and publishing them as Data Docs."""

import msgspec

from paperlode.expectations.data_docs import build_data_docs
from paperlode.expectations.results import Result, by_table
from paperlode.pipeline.attachments import files_in
from paperlode.pipeline.table_files import scratch_folder
from paperlode.pipeline.target import Target


def write_data_docs(target: Target) -> dict[str, list[Result]]:
    """Write Data Docs under `_validation/`. Returns each table's results over all shards."""
    release = target.open()
    store, folder = release.store, release.folder("_validation")
    paths = store.files(f"{folder}/results")
    results = {
        (path.split("/")[-2], path.split("/")[-1].removesuffix(".json")): msgspec.json.decode(
            content, type=list[Result]
        )
        for path, content in zip(paths, store.read_all(paths), strict=True)
        if content
    }
    with scratch_folder() as site:
        build_data_docs(release.name, results, site)
        store.delete_folder(f"{folder}/data_docs/validations")
        for file in files_in(site):
            if file.suffix in (".html", ".css"):  # the fonts and pictures beside them are 4 MB, and not needed
                store.upload(file, f"{folder}/data_docs/{file.relative_to(site).as_posix()}")
    return by_table(results)
