"""The tasks of a run, in order."""

from paperlode.pipeline import publishing, routing, staging, validation_docs
from paperlode.tasks.definition import worker_task

extract_shard = worker_task(staging.extract_shard)
route_metadata = worker_task(routing.route_metadata)
carry_rows = worker_task(routing.carry_rows)
publish_shards = worker_task(publishing.publish_shards)
write_data_docs = worker_task(validation_docs.write_data_docs)
