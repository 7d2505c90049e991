"""Commands that look after a lake's releases."""

import sys
from typing import Annotated

import typer

from paperlode.errors import UsageError

commands = typer.Typer()
Dest = Annotated[str, typer.Argument(metavar="DEST", help="The lake: a folder or an s3:// URL.")]


@commands.command()
def status(
    dest: Dest,
    release: Annotated[str | None, typer.Option(metavar="NAME", help="Only this release, shard by shard.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the releases' records as JSON.")] = False,
) -> None:
    """Show a lake's releases, with their shards, versions, rejects and failures."""
    from paperlode.lake.status import status_json, status_lines
    from paperlode.lake.store import Store

    store = Store(dest)
    store.check()
    print(status_json(store, release) if as_json else "\n".join(status_lines(store, release)))


@commands.command()
def accept(dest: Dest, release: Annotated[str, typer.Argument(metavar="RELEASE")]) -> None:
    """Call a flagged release complete, so that readers use it."""
    from paperlode.lake import housekeeping
    from paperlode.lake.release import Release
    from paperlode.lake.store import Store

    record = housekeeping.accept(Release(Store(dest), release))
    print(
        f"Release {release} is complete.", *(f"Accepted: {each}" for each in record.problems), sep="\n", file=sys.stderr
    )


@commands.command()
def drop(
    dest: Dest,
    releases: Annotated[list[str] | None, typer.Argument(metavar="[RELEASE]...", show_default=False)] = None,
    keep: Annotated[int | None, typer.Option(metavar="N", help="Drop all older than the N newest complete.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Allow dropping the release that readers use.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say which would be dropped.")] = False,
) -> None:
    """Delete releases. One that is being written is refused."""
    from paperlode.lake import housekeeping
    from paperlode.lake.release import Release, newest_complete, release_records
    from paperlode.lake.store import Store

    if bool(releases) == (keep is not None):
        raise UsageError("Name the releases to drop, or give --keep N.")
    store = Store(dest)
    names = housekeeping.beyond_newest(store, keep) if keep is not None else releases or []
    in_use = newest_complete(release_records(store))
    for name in names:
        if Release(store, name).existing_record() == in_use and not force:
            raise UsageError(f"Release {name} is the newest complete one, which readers use: add --force to drop it.")
    for name in names:
        if not dry_run:
            housekeeping.drop(store, name)
        print(f"{'Would drop' if dry_run else 'Dropped'} release {name}.")
