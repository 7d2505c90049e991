import pytest
import torch
from torch import nn

from paperlode.errors import UsageError
from paperlode.training.loop import Schedule, train

SCHEDULE = Schedule(steps=40, learning_rate=0.1, checkpoint_every=10)


def fit(checkpoint=None, stop_at=None, schedule=SCHEDULE):
    torch.manual_seed(0)
    model = nn.Sequential(nn.Embedding(4, 8, sparse=True), nn.Dropout(0.1), nn.Linear(8, 4))

    def loss_at(step):
        if step == stop_at:
            raise KeyboardInterrupt
        ids = torch.randint(4, (16,))
        return nn.functional.cross_entropy(model(ids), 3 - ids)

    train(model, loss_at, schedule, checkpoint)
    return model(torch.arange(4))


def test_training_learns():
    assert fit().argmax(1).tolist() == [3, 2, 1, 0]


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path / "checkpoint", stop_at=25)
    assert torch.equal(fit(tmp_path / "checkpoint", stop_at=5), fit())


def test_a_checkpoint_of_other_settings_is_refused(tmp_path):
    fit(tmp_path / "checkpoint")
    with pytest.raises(UsageError, match="other settings"):
        fit(tmp_path / "checkpoint", schedule=Schedule(steps=50))
