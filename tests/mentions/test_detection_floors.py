import pytest

from paperlode.training import registry


@pytest.mark.parametrize(
    ("task", "file", "floor", "unseen_floor"),
    [
        ("datasets", "gsap.test", 0.82, 0.55),
        ("datasets", "scier.test", 0.81, 0.45),
        ("datasets", "scier.test_ood", 0.88, 0.8),
        ("datasets", "bionerds.test", 0.72, 0.58),
        ("software", "sofair-test", 0.62, 0.45),
        ("software", "somesci-test", 0.81, 0.74),
        ("software", "softcite-test", 0.71, 0.5),
    ],
)
def test_exact_span_f1_keeps_its_floor(shared_data, task, file, floor, unseen_floor):
    scores = registry.evaluate(task, shared_data / task / f"{file}.jsonl.gz")
    assert scores["names"].micro.f1 >= floor
    assert scores["unseen names"].micro.f1 >= unseen_floor
