#!/usr/bin/env bash
# A Prefect server on loopback, a work pool, the deployments of prefect.yaml and a worker. Ctrl-C stops them.
set -euo pipefail
cd "$(dirname "$0")"

export DO_NOT_TRACK=1 PREFECT_SERVER_ANALYTICS_ENABLED=false ORT_DISABLE_TELEMETRY=1 GX_ANALYTICS_ENABLED=false
export PAPERLODE_SOURCE="${PAPERLODE_SOURCE:-s2://s2orc_v2}" PAPERLODE_OUT="${PAPERLODE_OUT:-lake}"
for name in PAPERLODE_SOURCE PAPERLODE_OUT; do  # a flow run starts in a temporary folder
  [[ "${!name}" == /* || "${!name}" == *://* ]] || export "$name=$PWD/${!name}"
done
port="${PORT:-4200}"
export PREFECT_API_URL="http://127.0.0.1:$port/api"
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT

prefect server start --host 127.0.0.1 --port "$port" --analytics-off &
server=$!
until python -c "import sys, urllib.request as web; web.urlopen(sys.argv[1])" "$PREFECT_API_URL/health" 2>/dev/null; do
  kill -0 "$server"
  sleep 1
done

# With the template given, the server does not fetch one from GitHub.
python - <<'PYTHON'
from prefect import get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.workers.process import ProcessWorker

pool = WorkPoolCreate(name="paperlode", type="process", base_job_template=ProcessWorker.get_default_base_job_template())
with get_client(sync_client=True) as client:
    client.create_work_pool(pool, overwrite=True)
PYTHON
prefect --no-prompt deploy --all
echo "The Prefect UI is at http://127.0.0.1:$port"
prefect worker start --pool paperlode --install-policy never &
wait $!
