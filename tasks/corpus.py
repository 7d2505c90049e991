"""What a Dask worker runs for the corpus flows."""

from paperlode.corpus.dmdd.jobs import label_shard, write_shard
from paperlode.corpus.giant.jobs import render_part
from paperlode.tasks.definition import worker_task

render_part_task = worker_task(render_part)
label_shard_task = worker_task(label_shard)
write_shard_task = worker_task(write_shard)
