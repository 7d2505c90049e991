"""What a Prefect server knows of a run."""

import httpx

from servers import wait_until


def call(method, api, path, body=None):
    """A server on SQLite answers 503 while its database is locked. Prefect's own client asks again, too."""

    def answered():
        response = httpx.request(method, f"{api}/{path}", json=body, timeout=60)
        return response.status_code != 503 and response

    response = wait_until(answered, 60).raise_for_status()
    return response.json() if response.content else None


def post(api, path, **body):
    return call("POST", api, path, body)


def flow_runs(api, out):
    return [
        run for run in post(api, "flow_runs/filter", sort="START_TIME_ASC") if run["parameters"].get("out") == str(out)
    ]


def of_run(api, kind, run):
    """The task runs, artifacts or logs of a flow run."""
    if kind == "logs":
        return post(api, "logs/filter", logs={"flow_run_id": {"any_": [run["id"]]}})
    return post(api, f"{kind}/filter", flow_runs={"id": {"any_": [run["id"]]}})


def settled_task_runs(api, run, count):
    """Task runs are recorded a moment after they end."""

    def settled():
        tasks = of_run(api, "task_runs", run)
        return len(tasks) >= count and all(task["state_type"] not in ("RUNNING", "PENDING") for task in tasks) and tasks

    return wait_until(settled, 60)


def save_block(api, kind, name, data):
    block_type = call("GET", api, f"block_types/slug/{kind}")["id"]
    schema = post(api, "block_schemas/filter", block_schemas={"block_type_id": {"any_": [block_type]}})[0]["id"]
    post(api, "block_documents/", name=name, data=data, block_type_id=block_type, block_schema_id=schema)
