"""Measure speed and scale: `python benchmarks/run.py [PART...]`. Without a part, all that concern speed run."""

import sys
import tempfile
from pathlib import Path

import scale
import speed

SPEED = [speed.throughput, speed.stages, speed.workers, speed.interfaces]
SCALE = [scale.shard_size, scale.paper_size, scale.shard_count, scale.metadata_join, scale.weekly, scale.weekly_reading]

if __name__ == "__main__":
    parts = {part.__name__: part for part in (*SPEED, *SCALE)}
    names = sys.argv[1:] or [part.__name__ for part in SPEED]
    if not set(names) <= parts.keys():
        sys.exit(f"The parts are: {', '.join(parts)}")
    for name in names:
        print(f"{name}: {parts[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
