import pytest

from paperlode.errors import UsageError
from paperlode.models.linear import LinearClassifier
from paperlode.training.linear import train_linear


@pytest.mark.parametrize("labels", [["red", "blue"], ["red", "blue", "green"]])
def test_a_saved_model_predicts_what_it_was_taught(labels, tmp_path):
    train_linear([[label, "noise"] for label in labels] * 5, labels * 5).save(tmp_path / "model.json.gz")
    model = LinearClassifier.load(tmp_path / "model.json.gz")
    assert [model.predict([label, "unseen"])[0] for label in labels] == labels
    assert sum(model.probabilities([]).values()) == pytest.approx(1)


def test_another_file_is_refused_by_name(tmp_path):
    (tmp_path / "model.json.gz").write_text("not a model")
    with pytest.raises(UsageError, match=r"model\.json\.gz"):
        LinearClassifier.load(tmp_path / "model.json.gz")
