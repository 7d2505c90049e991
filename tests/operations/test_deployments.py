"""`make serve`: a server, a pool, a worker and the deployments of prefect.yaml."""

import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from prefect_runs import call, flow_runs, of_run, post
from runs import ids, metadata_row, release_record, shard_bytes, write_shard
from servers import BIN, answers, background, free_port, wait_until

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def served(tmp_path_factory, s3_endpoint):
    """The API's address, and the bucket that is the scheduled run's lake."""
    import s3fs

    folder, port = tmp_path_factory.mktemp("served"), free_port()
    for release, papers in (("2024-01-02", [1, 2]), ("2024-01-09", [1, 2]), ("2024-01-16", [1, 2, 3])):
        write_shard(folder / "corpus" / release / "s2orc" / "part-000.gz", papers)
        write_shard(folder / "corpus" / release / "papers" / "part-000.gz", [metadata_row(1, 2020)])
    (folder / "corpus" / "2024-01-09" / "s2orc" / "part-000.gz").write_bytes(shard_bytes(range(99))[:-99])
    s3fs.S3FileSystem(endpoint_url=s3_endpoint).mkdir("served")
    env = {
        "PORT": str(port),
        "PAPERLODE_SOURCE": str(folder / "corpus"),
        "PAPERLODE_OUT": "s3://served/weekly",
        "AWS_ENDPOINT_URL": s3_endpoint,
        "PREFECT_WORKER_QUERY_SECONDS": "1",
        "PREFECT_SERVER_SERVICES_SCHEDULER_RECENT_DEPLOYMENTS_LOOP_SECONDS": "3",
    }
    api = f"http://127.0.0.1:{port}/api"
    with (folder / "log").open("w") as log, background(ROOT / "serve.sh", env=env, log=log) as process:
        wait_until(
            lambda: (
                process.poll() is not None or (answers(f"{api}/health") and "Worker '" in (folder / "log").read_text())
            )
        )
        assert process.poll() is None, (folder / "log").read_text()
        yield api


def ended_run(api, out):
    return wait_until(lambda: next((run for run in flow_runs(api, out) if run["end_time"]), None))


def test_every_parameter_is_typed_and_described(served):
    deployments = {each["name"]: each for each in post(served, "deployments/filter")}
    assert {"weekly", "backfill", "report", "train", "corpus-dmdd", "corpus-giant"} <= deployments.keys()
    for deployment in deployments.values():
        for name, parameter in deployment["parameter_openapi_schema"]["properties"].items():
            assert parameter["description"], name
            assert {"type", "anyOf", "$ref", "enum"} & parameter.keys(), name
    assert deployments["weekly"]["schedules"][0]["schedule"]["cron"]


def test_the_schedule_fires_and_the_ui_shows_the_run(served, s3_endpoint, monkeypatch, tmp_path):
    weekly = call("GET", served, "deployments/name/extract/weekly")
    soon = {"interval": 7 * 24 * 3600, "anchor_date": (datetime.now(UTC) + timedelta(seconds=20)).isoformat()}
    call("PATCH", served, f"deployments/{weekly['id']}", {"schedules": [{"schedule": soon, "slug": "weekly"}]})
    run = ended_run(served, "s3://served/weekly")
    assert (run["state_type"], run["auto_scheduled"]) == ("COMPLETED", True), run["state"]["message"]
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_endpoint)
    assert ids("s3://served/weekly", release="2024-01-16") == [1, 2, 3]
    assert {"progress", "markdown", "table"} == {artifact["type"] for artifact in of_run(served, "artifacts", run)}

    if not (chromium := shutil.which("chromium")):
        pytest.skip("the run was checked, but its page needs chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page(
            viewport={"width": 1280, "height": 900}
        )
        page.route(lambda url: not url.startswith("http://127.0.0.1"), lambda route: route.abort())
        page.goto(f"{served.removesuffix('/api')}/v2/runs/flow-run/{run['id']}?tab=Artifacts")
        expect(page.get_by_text("Rows and speed of release").first).to_be_visible(timeout=90_000)
        page.screenshot(path=tmp_path / "artifacts.png", full_page=True)
        summary = next(each for each in of_run(served, "artifacts", run) if each["key"] == "paperlode-summary")
        page.goto(f"{served.removesuffix('/api')}/v2/artifacts/artifact/{summary['id']}")
        expect(page.get_by_text("3 records gave 3 papers").first).to_be_visible(timeout=90_000)
        page.screenshot(path=tmp_path / "summary.png")


def test_a_backfill_deployment_goes_on_past_a_failed_release(served, tmp_path):
    parameters = [f"out={tmp_path}", "from_release=2024-01-02", "to_release=2024-01-16", "only=references"]
    command = [
        BIN / "prefect",
        "deployment",
        "run",
        "backfill/backfill",
        *(word for each in parameters for word in ("-p", each)),
    ]
    subprocess.run(command, env=os.environ | {"PREFECT_API_URL": served}, check=True)
    run = ended_run(served, tmp_path)
    assert run["state_type"] == "FAILED"
    assert "1 of 3 releases failed" in run["state"]["message"]
    states = [release_record(tmp_path, release).state for release in ("2024-01-02", "2024-01-09", "2024-01-16")]
    assert states == ["complete", "incomplete", "complete"]
    assert release_record(tmp_path, "2024-01-16").counts.reused == 2
    assert ids(tmp_path, "bibliography", "2024-01-16") == [1, 2, 3]
