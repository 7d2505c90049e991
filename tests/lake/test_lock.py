import subprocess
import sys
import threading
import time

import msgspec
import pytest

from paperlode.errors import PaperlodeError
from paperlode.lake import lock
from paperlode.lake.release import Release
from paperlode.lake.store import Store


@pytest.fixture(params=["folder", "s3"])
def release(request, tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "BEAT_SECONDS", 0.1)
    return Release(Store(str(tmp_path) if request.param == "folder" else request.getfixturevalue("s3_bucket")), "r")


def test_a_second_run_is_refused_while_the_first_lives(release, monkeypatch):
    monkeypatch.setattr(lock, "MISSED_BEATS", 300)
    with (
        lock.holding(release),
        pytest.raises(PaperlodeError, match=r"Another run .* is writing release r"),
        lock.holding(release),
    ):
        pass
    with lock.holding(release) as claim:
        lock.ensure_held(release, claim)


def test_racing_runs_never_overlap(release, monkeypatch):
    monkeypatch.setattr(lock, "MISSED_BEATS", 300)
    inside, seen = [], []

    def compete():
        try:
            with lock.holding(release):
                inside.append(1)
                time.sleep(0.05)
                seen.append(len(inside))
                inside.pop()
        except PaperlodeError:
            pass

    threads = [threading.Thread(target=compete) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert set(seen) == {1}


@pytest.mark.parametrize("is_on_this_machine", [True, False])
def test_the_lock_of_a_dead_run_is_taken_and_its_tasks_are_fenced_off(release, is_on_this_machine):
    (dead := subprocess.Popen([sys.executable, "-c", ""])).wait()
    old = f"{release.folder('_locks')}/old.json"
    claim = lock.Claim("host", lock._process_space() if is_on_this_machine else "elsewhere", dead.pid)
    release.store.write(old, msgspec.json.encode(claim))
    with lock.holding(release), pytest.raises(PaperlodeError, match="another run has taken over"):
        lock.ensure_held(release, old)
