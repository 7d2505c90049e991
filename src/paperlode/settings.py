"""Settings, each declared once: the command line's options and the deployments' parameters are made from these."""

import dataclasses
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

S = TypeVar("S")
R = TypeVar("R")
REQUIRED: Any = dataclasses.MISSING


def setting(default: Any, help: str, *, flag: str = "", metavar: str | None = None, argument: bool = False) -> Any:
    """A dataclass field. On the command line it is `flag`, by default `--its-name`, or else an `argument`."""
    return dataclasses.field(
        default=default, metadata={"help": help, "flag": flag, "metavar": metavar, "argument": argument}
    )


def flag_of(field: dataclasses.Field[Any]) -> str:
    return str(field.metadata["flag"] or "--" + field.name.replace("_", "-"))


def with_flat_parameters(
    function: Callable[[S], R], settings: type[S], describe: Callable[[dataclasses.Field[Any]], Any]
) -> Callable[..., R]:
    """Turn a function of one settings object into a function with one described parameter for each setting."""

    def flat(**values: Any) -> R:
        return function(settings(**values))

    fields = dataclasses.fields(settings)  # type: ignore[arg-type]
    parameters = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if field.default is REQUIRED else field.default,
            annotation=Annotated[field.type, describe(field)],
        )
        for field in sorted(fields, key=lambda field: field.name in ClusterSettings.__dataclass_fields__)
    ]
    for name in ("__name__", "__qualname__", "__module__", "__doc__"):
        setattr(flat, name, getattr(function, name))
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flat


@dataclass(frozen=True, kw_only=True)
class FlowSettings:
    """What every flow takes."""

    secrets: str | None = setting(
        None, "A Prefect Secret block whose JSON holds credentials, named as in the environment.", metavar="BLOCK"
    )
    notify: str | None = setting(
        None, "A Prefect notification block to tell of a failed run, such as slack-webhook/alerts.", metavar="BLOCK"
    )


@dataclass(frozen=True, kw_only=True)
class ClusterSettings(FlowSettings):
    """What every flow that uses Dask takes."""

    workers: int | None = setting(None, "Local worker processes. By default, as many as cores and memory allow.")
    scheduler: str | None = setting(None, "A running Dask scheduler to use instead.", metavar="ADDRESS")


@dataclass(frozen=True, kw_only=True)
class ExtractionSettings(ClusterSettings):
    """What a run and a backfill share."""

    sources: list[str] = setting(
        REQUIRED, "Files, folders, globs, fsspec URLs or s2://DATASET.", metavar="SOURCE", argument=True
    )
    out: str = setting(REQUIRED, "The lake: a folder or an s3:// URL.", metavar="DEST")
    metadata: list[str] | None = setting(None, "The `papers` dataset or the 2020 metadata, to join.", metavar="SOURCE")
    only: str | None = setting(None, "Some of datasets, software, references, sharing.", metavar="EXTRACTOR,...")
    shards: list[str] | None = setting(
        None, "Only the shards whose name or path matches.", flag="--shard", metavar="PATTERN"
    )
    catalogs: list[str] | None = setting(
        None,
        "Your catalogue of datasets (the default), software or repositories.",
        flag="--catalog",
        metavar="[KIND=]FILE",
    )
    models: list[str] | None = setting(None, "Your model for a task.", flag="--model", metavar="TASK=DIR")
    suites: list[str] | None = setting(
        None, "Your Great Expectations suite for a table, as JSON.", flag="--suite", metavar="TABLE=FILE"
    )
    ids: str | None = setting(None, "Only the papers with these corpus ids, DOIs or PMC ids.", metavar="FILE")
    sample: float | None = setting(None, "Only this share of the papers, chosen by id.", metavar="FRACTION")
    limit: int | None = setting(None, "Only the first N papers.", metavar="N")
    max_reject_share: float = setting(0.05, "A shard fails when its rejects exceed this share and --max-rejects.")
    max_rejects: int = setting(10, "A shard fails when its rejects exceed this number and --max-reject-share.")
    prune: bool = setting(False, "Remove the rows of the release's shards that are not in the sources.")
    dry_run: bool = setting(False, "Say what would be done, why, and for how long. Write nothing.")


@dataclass(frozen=True, kw_only=True)
class RunSettings(ExtractionSettings):
    release: str | None = setting(
        None, "The release to write, `default` if none. `latest` picks the source's newest.", metavar="NAME"
    )
    keep: int | None = setting(None, "After a complete run, drop all but the N newest releases.", metavar="N")


@dataclass(frozen=True, kw_only=True)
class BackfillSettings(ExtractionSettings):
    from_release: str | None = setting(None, "The first release of a range.", flag="--from", metavar="RELEASE")
    to_release: str | None = setting(None, "The last release of a range.", flag="--to", metavar="RELEASE")
    releases: list[str] | None = setting(None, "These releases, instead of a range.", flag="--release", metavar="NAME")
