"""The installed command on a real Prefect server and Dask processes, while things die."""

import json
import os
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from prefect_runs import flow_runs, of_run, save_block, settled_task_runs
from runs import all_rows, ids, metadata_row, run, write_shard
from servers import BIN, background, wait_until

FAULTS = {
    "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent / "faults"), *filter(None, [os.getenv("PYTHONPATH")])])
}


@pytest.fixture
def webhook(prefect_api):
    """The bodies that a notification block named custom-webhook/alerts sends."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        data = {"name": "alerts", "url": f"http://127.0.0.1:{server.server_port}", "json_data": {"text": "{{body}}"}}
        save_block(prefect_api, "custom-webhook", "alerts", data)
        yield bodies
        server.shutdown()


def test_dying_workers_fail_only_the_shard_that_always_kills_them(cli, prefect_api, s3_bucket, tmp_path, webhook):
    source = tmp_path / "source"
    for number, name in enumerate(["fine", "kills-once", "kills-always"]):
        write_shard(source / f"{name}.gz", [number, number + 10])
    options = ["--workers", 2, "--notify", "custom-webhook/alerts", "--only", "references"]
    result = cli("run", source, "--out", s3_bucket, *options, env=os.environ | FAULTS)
    assert result.returncode == 1, result.stderr
    assert "kills-always.gz: Its worker died every time" in result.stderr
    assert "Traceback" not in result.stderr
    assert (source / ".killed").exists()
    assert ids(s3_bucket) == [0, 1, 10, 11]

    (flow_run,) = flow_runs(prefect_api, s3_bucket)
    assert flow_run["state_type"] == "FAILED"
    states = {task["name"]: task["state_type"] for task in settled_task_runs(prefect_api, flow_run, 5)}
    assert states["fine.gz"] == "COMPLETED"
    artifacts = {artifact["key"]: artifact["data"] for artifact in of_run(prefect_api, "artifacts", flow_run)}
    assert "kills-always.gz" in webhook[0]["text"]

    retry = artifacts["paperlode-failures"].partition("Retry: paperlode ")[2].splitlines()[0]
    assert cli(*retry.split()).returncode == 0
    run(source, tmp_path / "undisturbed", only="references")
    assert all_rows(s3_bucket) == all_rows(tmp_path / "undisturbed")


def test_a_run_killed_at_each_step_of_publishing_resumes_to_the_same_rows(cli, prefect_api, tmp_path):
    source, lake = write_shard(tmp_path / "a.gz", [1, 2]), tmp_path / "lake"
    metadata = write_shard(tmp_path / "papers.gz", [metadata_row(2, 2020)])
    command = ["run", source, "--metadata", metadata, "--out", lake, "--only", "references"]
    for step in ("/papers/release", "/bibliography/release", "/_manifests/", "/data_docs/"):
        with background(BIN / "paperlode", *command, env=FAULTS | {"KILL_RUN_BEFORE": step}) as process:
            assert process.wait() == -signal.SIGKILL, step
        assert "default: interrupted" in cli("status", lake).stdout
    result = cli(*command)
    assert result.returncode == 0, result.stderr
    run(source, tmp_path / "undisturbed", metadata=[metadata], only="references")
    assert all_rows(lake) == all_rows(tmp_path / "undisturbed")


def test_ctrl_c_ends_the_run_with_one_sentence(tmp_path):
    source, lake = write_shard(tmp_path / "waits.gz", [1]), tmp_path / "lake"
    command = [BIN / "paperlode", "run", source, "--out", lake, "--only", "citations"]
    with (tmp_path / "log").open("w") as log, background(*command, env=FAULTS, log=log) as process:
        wait_until((tmp_path / ".waiting").exists)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(90) == 130
    assert "Traceback" not in (tmp_path / "log").read_text()
    assert "Run the same command to go on" in (tmp_path / "log").read_text()
    assert not list(lake.glob("_locks/*/*"))
