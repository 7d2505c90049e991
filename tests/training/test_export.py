import numpy as np
import pytest
import torch
from torch import nn

from paperlode.models.folder import Network
from paperlode.training.export import export_onnx, load_weights, observe_ranges


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(500, 32)
        self.norms = nn.ModuleList([nn.LayerNorm(32), nn.LayerNorm(64)])
        self.recurrent = nn.LSTM(32, 32, bidirectional=True)
        self.hidden = nn.Linear(64, 64)
        self.output = nn.Linear(64, 5)

    def forward(self, ids):
        states = self.recurrent(self.norms[0](self.embedding(ids)))[0]
        return self.output(self.norms[1](self.hidden(states).relu()).flatten(0, 1))


@pytest.fixture(params=["float", "integer"])
def exported(request, tmp_path):
    torch.manual_seed(0)
    model, ids = Tagger(), torch.randint(500, (30, 8))
    ranges = observe_ranges(model, lambda: model(ids)) if request.param == "integer" else None
    export_onnx(model, {"ids": ids[:5, :2]}, tmp_path / "network.onnx", {"ids": [0, 1]}, ranges)
    return model, ids, tmp_path / "network.onnx"


def test_the_network_agrees_with_torch_and_is_small(exported):
    model, ids, path = exported
    assert Network(path)(ids=ids.numpy())[0] == pytest.approx(model(ids).detach().numpy(), abs=0.08)
    assert path.stat().st_size < 2 * sum(each.numel() for each in model.parameters())


def test_a_row_does_not_depend_on_its_batch(exported):
    _, ids, path = exported
    network = Network(path)
    together = network(ids=ids.numpy())[0].reshape(30, 8, 5)[:, 0]
    np.testing.assert_allclose(network(ids=ids[:, :1].numpy())[0], together, atol=1e-5)


def test_weights_load_back_into_torch(exported):
    model, ids, path = exported
    copy = Tagger()
    load_weights(copy, path)
    torch.testing.assert_close(copy(ids), model(ids), atol=0.08, rtol=0)
