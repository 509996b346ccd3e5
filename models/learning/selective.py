"""Layers that learn from a sample of a batch, which saves a third of their time."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

SHARE = 0.28  # of the crops: with fewer, the sampling's noise outweighs the saving


class Selective(nn.Sequential):
    """Most crops are already read well, so the sample is drawn by how much each has to teach."""

    def forward(self, input: Tensor) -> Tensor:
        layers: Callable[[Tensor], Tensor] = super().forward
        # Batch statistics tie the crops together, so this waits until they are fixed.
        if self.training or not torch.is_grad_enabled() or torch.jit.is_tracing():  # type: ignore[attr-defined,no-untyped-call]
            return layers(input)

        def learn(gradient: Tensor) -> None:
            chosen, weights = _sample(gradient.flatten(1).norm(dim=1))
            with torch.enable_grad():
                pull = (layers(input[chosen]) * gradient[chosen]).flatten(1).sum(1)
                torch.autograd.backward(pull @ weights)

        with torch.no_grad():
            output = layers(input)
        output.requires_grad_().register_hook(learn)  # type: ignore[no-untyped-call]
        return output


def _sample(sizes: Tensor) -> tuple[Tensor, Tensor]:
    """Priority sampling (Duffield, Lund and Thorup, 2007), whose weights keep a sum unbiased."""
    sizes = sizes + 1e-12
    priorities, chosen = (sizes / (1 - torch.rand_like(sizes))).topk(int(len(sizes) * SHARE) + 1)
    return chosen[:-1], (priorities[-1] / sizes[chosen[:-1]]).clamp(min=1)
