import pytest

from paperlode.training.registry import evaluate

FLOORS = {
    "elife_articles": [("paper", "shares_data", 0.87)],
    "elife_repositories": [("role, in the whole article", "created", 0.90)],
    "elife_accessions": [("role, in the whole article", "created", 0.85), ("role", "created", 0.79)],
    "mdc_accessions": [("role, in the whole article", "created", 0.85), ("role", "created", 0.82)],
    "charite_statements": [("paper", "shares_data", 0.84)],
    "medrxiv_statements": [
        (measure, label, floor)
        for measure in ("availability", "availability, glued")
        for label, floor in (("on_request", 0.91), ("open_repository", 0.69))
    ],
}


def scores_on(shared_data, name):
    return evaluate("sharing", shared_data / "sharing" / f"{name}.test.jsonl.gz", None, None)


@pytest.mark.parametrize("name", FLOORS)
def test_floors(shared_data, name):
    scores = scores_on(shared_data, name)
    assert [floor for floor in FLOORS[name] if scores[floor[0]][floor[1]].f1 < floor[2]] == []


def test_reuse_is_rarely_called_created(shared_data):
    assert scores_on(shared_data, "piwowar_accessions")["role"]["created"].predicted <= 5
