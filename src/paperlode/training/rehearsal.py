"""The text that a model goes over again while it is fine-tuned. Users lack the corpora that it first learnt from."""

from pathlib import Path

DEMO_SHARD = Path(__file__).parents[1] / "data" / "demo" / "s2orc.jsonl"
