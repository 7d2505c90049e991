"""Where a run's processes come from, and what they may reach."""

import os
import subprocess

import psutil

from prefect_runs import flow_runs, of_run, save_block, settled_task_runs
from runs import all_rows, run, write_shard
from servers import BIN, background, free_port, wait_until


def test_without_a_server_there_is_one_temporary_one_and_all_is_on_loopback(tmp_path):
    for number in range(2):
        write_shard(tmp_path / "source" / f"{number}.gz", [number])
    command = [BIN / "paperlode", "run", tmp_path / "source", "--out", tmp_path / "lake", "--workers", "2"]
    servers, children, addresses = set(), set(), set()
    with (tmp_path / "log").open("w") as log, background(*command, log=log) as process:

        def has_ended():
            try:
                for each in (parent := psutil.Process(process.pid), *parent.children(recursive=True)):
                    children.add(each)
                    if any(word in " ".join(each.cmdline()) for word in ("prefect_server", "uvicorn")):
                        servers.add(each.pid)
                    addresses.update(
                        end.ip for link in each.net_connections() for end in (link.laddr, link.raddr) if end
                    )
            except psutil.Error:
                pass
            return process.poll() is not None

        wait_until(has_ended)
        wait_until(lambda: not [each for each in children if each.is_running() and each.status() != "zombie"], 20)
    output = (tmp_path / "log").read_text()
    assert process.returncode == 0, output
    assert (len(servers), addresses) == (1, {"127.0.0.1"})
    assert "2 records gave 2 papers, 0 rejects" in output
    assert "papers a second" in output


def test_a_run_on_a_separate_scheduler_with_credentials_from_a_block(
    cli, prefect_api, s3_bucket, s3_endpoint, tmp_path
):
    for number in range(3):
        write_shard(tmp_path / "source" / f"{number}.gz", [number, "{"])
    (catalog := tmp_path / "mine.csv").write_text("id,name\nmy-net,ImageNet\n")
    save_block(prefect_api, "secret", "lake-keys", {"value": {"PAPERLODE_DEST_AWS_ENDPOINT_URL": s3_endpoint}})
    no_s3, port = {"AWS_ENDPOINT_URL": "http://127.0.0.1:9"}, free_port()
    address, loopback = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    worker = [BIN / "dask", "worker", address, "--nthreads", 1, "--no-nanny", *loopback]
    bare = no_s3 | {"PREFECT_API_URL": ""}
    with (
        background(BIN / "dask", "scheduler", "--port", port, *loopback, env=bare),
        background(*worker, env=bare, cwd="/"),
        background(*worker, env=bare, cwd="/"),
    ):
        options = ["--scheduler", address, "--secrets", "lake-keys", "--catalog", "mine.csv"]
        result = cli("run", "source", "--out", s3_bucket, *options, env=os.environ | no_s3, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    run(tmp_path / "source", tmp_path / "local", catalogs=[catalog])
    assert all_rows(s3_bucket) == all_rows(tmp_path / "local")
    (flow_run,) = flow_runs(prefect_api, s3_bucket)
    assert {"0.gz", "1.gz", "2.gz"} <= {task["name"] for task in settled_task_runs(prefect_api, flow_run, 7)}
    assert any(log["task_run_id"] and "1 rejects" in log["message"] for log in of_run(prefect_api, "logs", flow_run))


def test_telemetry_is_off_and_the_python_calls_import_no_orchestration(tmp_path):
    program = (
        "import os, sys, paperlode\n"
        f"paperlode.extract(paperlode.read({str(write_shard(tmp_path / 'a.gz', [1]))!r}))\n"
        "paperlode.parse_references(['Writer, A. 2016. A title. A Journal 3, 1-9.'])\n"
        "import paperlode.lake.reading\n"
        "print(sorted({'prefect', 'dask', 'torch', 'spacy', 'great_expectations'} & sys.modules.keys()))\n"
    )
    assert subprocess.run([BIN / "python", "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"
    switches = {"DO_NOT_TRACK": "1", "PREFECT_SERVER_ANALYTICS_ENABLED": "false", "ORT_DISABLE_TELEMETRY": "1"}
    program = f"import os, paperlode; assert {switches}.items() <= os.environ.items()"  # loads no library
    subprocess.run(
        [BIN / "python", "-c", program], env={k: v for k, v in os.environ.items() if k not in switches}, check=True
    )
