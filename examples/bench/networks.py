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
    first, last = nn.EmbeddingBag(1462, 64, mode="sum"), nn.Linear(112, 693)
    nn.init.normal_(first.weight, std=0.1)
    memory, cell = nn.LSTM(64, 112), nn.LSTMCell(64, 112)
    one, state = torch.randint(1462, (1, 62)), (torch.zeros(1, 112), torch.zeros(1, 112))
    batch, labels = torch.randint(1462, (2048, 62)), torch.zeros(2048, dtype=torch.long)

    def loss() -> torch.Tensor:
        hidden = memory(first(batch).view(128, 16, 64))[0]
        return functional.cross_entropy(last(functional.dropout(hidden, 0.15)).view(2048, -1), labels)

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
