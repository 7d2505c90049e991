# `make serve` deploys these. Locations come from the environment at that moment, and must be absolute paths or URLs.
name: paperlode
pull: []  # the package is installed where the worker runs

definitions:
  pool: &pool
    name: paperlode

deployments:
- name: weekly
  description: Extract the newest release of the source. When nothing is new, the run ends at once.
  entrypoint: paperlode.flows.extract:extract
  parameters:
    sources: ["{{ $PAPERLODE_SOURCE }}"]
    out: "{{ $PAPERLODE_OUT }}"
    release: latest
  schedules:
  - {cron: "0 3 * * 3", timezone: UTC, slug: weekly}
  concurrency_limit: {limit: 1, collision_strategy: CANCEL_NEW}
  work_pool: *pool

- name: backfill
  description: Extract a range or list of releases.
  entrypoint: paperlode.flows.backfill:backfill
  parameters:
    sources: ["{{ $PAPERLODE_SOURCE }}"]
    out: "{{ $PAPERLODE_OUT }}"
  work_pool: *pool

- name: report
  description: Write a release's metrics as Parquet, and its report as one HTML file.
  entrypoint: paperlode.flows.report:report
  parameters:
    lake: "{{ $PAPERLODE_OUT }}"
  work_pool: *pool

- name: train
  description: Fine-tune a model on your own labels.
  entrypoint: paperlode.flows.train:train
  work_pool: *pool

- name: corpus-dmdd
  description: Label dataset mentions in papers by distant supervision.
  entrypoint: paperlode.flows.corpus:dmdd
  work_pool: *pool

- name: corpus-giant
  description: Render records as labelled reference strings.
  entrypoint: paperlode.flows.corpus:giant
  work_pool: *pool
