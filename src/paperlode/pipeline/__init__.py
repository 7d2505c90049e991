"""The steps of a run, as plain functions: plan, stage each shard, route, publish, check."""
