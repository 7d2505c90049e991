"""What a Dask worker runs for the corpus flows."""

from typing import TYPE_CHECKING

from paperlode.corpus.dmdd.jobs import label_shard, write_shard
from paperlode.tasks.definition import worker_task

if TYPE_CHECKING:
    from paperlode.corpus.giant.jobs import Rendered, RenderJob


def render_part(job: "RenderJob") -> "Rendered":
    """Print a batch of records in a group of styles."""
    from paperlode.corpus.giant import jobs  # it needs the `train` extra, and the other tasks do not

    return jobs.render_part(job)


render_part_task = worker_task(render_part)
label_shard_task = worker_task(label_shard)
write_shard_task = worker_task(write_shard)
