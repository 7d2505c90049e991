"""Kills processes at chosen moments. On PYTHONPATH, every Python process of a run loads it."""

import os
import re
import signal
import sys
import threading
from pathlib import Path

KILL_RUN_BEFORE = os.environ.get("KILL_RUN_BEFORE")  # a pattern for the path that is about to be published


def _hook(event, arguments):
    if event == "os.rename" and KILL_RUN_BEFORE and re.search(KILL_RUN_BEFORE, str(arguments[1])):
        os.killpg(0, signal.SIGKILL)
    if event == "open" and "Dask" in threading.current_thread().name:
        path = str(arguments[0])
        if path.endswith("waits.gz"):
            Path(path).with_name(".waiting").touch()
            threading.Event().wait()
        if path.endswith("kills-always.gz"):
            os.kill(os.getpid(), signal.SIGKILL)
        if path.endswith("kills-once.gz") and not (mark := Path(path).with_name(".killed")).exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)


sys.addaudithook(_hook)
