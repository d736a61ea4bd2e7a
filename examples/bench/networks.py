"""The networks of models/nn's benchmarks, in PyTorch, with the same shapes and batches."""

from collections.abc import Callable

import torch
from torch import nn
from torch.nn import functional

Step = Callable[[], object]


def trainer(layers: list[nn.Module], loss: Callable[[], torch.Tensor]) -> Step:
    """Return a step of clipped AdamW."""
    parameters = list(nn.ModuleList(layers).parameters())
    optimiser = torch.optim.AdamW(parameters, 1e-5, fused=True)

    def step() -> None:
        optimiser.zero_grad()
        torch.autograd.backward(loss())
        nn.utils.clip_grad_norm_(parameters, 1)
        optimiser.step()

    return step


def notes() -> tuple[Step, Step]:
    first, memory, cell, last = nn.Linear(128, 48), nn.LSTM(48, 112), nn.LSTMCell(48, 112), nn.Linear(112, 224)
    one, state = torch.randn(1, 128), (torch.zeros(1, 112), torch.zeros(1, 112))
    batch, labels = torch.randn(128, 16, 128), torch.zeros(2048, dtype=torch.long)

    def loss() -> torch.Tensor:
        return functional.cross_entropy(last(functional.dropout(memory(first(batch))[0], 0.15)).view(2048, -1), labels)

    return lambda: last(cell(first(one), state)[0]).softmax(-1), trainer([first, memory, last], loss)


def spectrogram() -> tuple[Step, Step]:
    layers = [
        layer
        for inputs, outputs in [(1, 16), (16, 32), (32, 64)]
        for layer in (nn.Conv2d(inputs, outputs, 3, 2, 1), nn.ReLU(True))
    ]
    front = nn.Sequential(*layers, nn.AvgPool2d((3, 8)))
    memory, cell, last = nn.LSTM(64, 64), nn.LSTMCell(64, 64), nn.Linear(64, 2)
    one, state = torch.randn(1, 1, 24, 64), (torch.zeros(1, 64), torch.zeros(1, 64))
    batch, targets = torch.randn(8, 1, 480, 64), torch.randn(20, 8, 2)

    def loss() -> torch.Tensor:
        return functional.mse_loss(last(memory(front(batch)[..., 0].permute(2, 0, 1))[0]), targets)

    return lambda: last(cell(front(one).view(1, 64), state)[0]), trainer([front, memory, last], loss)


def steps() -> dict[str, tuple[Step, Step]]:
    """Return each network's live step and training step, on one thread."""
    torch.set_num_threads(1)
    return {build.__name__: build() for build in [notes, spectrogram]}
