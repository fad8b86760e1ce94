import pytest
import torch

from radzoo.nn.dense import Dense


@pytest.mark.parametrize("shape", [(3, 256), (300, 256), (2, 150, 256)])
def test_outputs_and_gradients_are_those_of_linear(shape):
    torch.manual_seed(0)
    dense, plain = Dense(256, 64), torch.nn.Linear(256, 64)
    plain.load_state_dict(dense.state_dict())
    inputs, weights = torch.randn(shape, requires_grad=True), torch.randn(*shape[:-1], 64)
    results = []
    for layer in (dense, plain):
        outputs = layer(inputs)
        results.append(
            [outputs, *torch.autograd.grad(outputs, [inputs, *layer.parameters()], weights)]
        )
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
