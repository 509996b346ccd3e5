"""The three networks and their losses. Each takes evenly lit RGB bytes."""

from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from scanner.geometry.layouts import Kind
from scanner.vision import vocabulary as v

Pair = int | tuple[int, int]


def conv(
    inputs: int,
    outputs: int,
    kernel: Pair = 3,
    stride: Pair = 1,
    padding: Pair = 1,
    spread: int = 1,
) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, spread, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def centred(images: Tensor) -> Tensor:
    return (images.permute(0, 3, 1, 2).float() - 150) / 60


class Net(nn.Module):
    FREE_AXES: ClassVar[dict[int, str]]  # those of the input whose size may vary

    def loss(self, output: Tensor, target: Tensor) -> Tensor:
        raise NotImplementedError


class Locator(Net):
    FREE_AXES = {0: "n", 1: "height", 2: "width"}

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, 4, 2), conv(16, 32, 3, 2))
        self.middle = nn.Sequential(conv(32, 48, 3, 2), conv(48, 48))
        self.coarse = nn.Sequential(
            conv(48, 80, 3, 2), conv(80, 80), conv(80, 80, 3, 1, 2, 2), conv(80, 48)
        )
        self.back_to_middle = nn.Sequential(conv(48, 48), conv(48, 32, 1, 1, 0))
        self.back_to_fine = conv(32, 32)
        self.head = nn.Conv2d(32, v.SIZE.stop, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[v.HEAT], -4)

    def forward(self, images: Tensor) -> Tensor:
        fine = self.fine(centred(images))
        middle = self.middle(fine)
        middle = self.back_to_middle(middle + F.interpolate(self.coarse(middle), scale_factor=2))
        output: Tensor = self.head(self.back_to_fine(fine + F.interpolate(middle, scale_factor=2)))
        return output

    def loss(self, output: Tensor, target: Tensor) -> Tensor:
        target = target.float()
        heat, logits, upright = target[:, v.HEAT], output[:, v.HEAT], target[:, -1]
        # Boxes are few and cause most errors, so they weigh more. They are sought in flats only.
        emphasis = torch.ones_like(heat[:, :, :1, :1])
        emphasis[:, Kind.PENALTY :] = 3 * upright[:, None, :1, :1]
        entropy = F.binary_cross_entropy_with_logits(logits, heat, reduction="none")
        finding = (entropy * (logits.sigmoid() - heat).square() * emphasis).sum() / heat.sum()

        nearness = heat.amax(1)
        near = nearness > 0.25
        wanted = target.permute(0, 2, 3, 1)[near]
        error = (output.permute(0, 2, 3, 1)[near] - wanted[:, :-1]).abs()
        on_grid = wanted[:, : Kind.PENALTY].amax(1) > 0.25
        measuring = (
            error[:, v.OFFSET].sum(1) * (2 - on_grid.float())
            + error[:, v.ALONG.start : v.ACROSS.stop].sum(1) * on_grid * 0.6
            + error[:, v.SIZE].sum(1) * wanted[:, -1] * (4 - 2.5 * on_grid)
        )
        return finding * 4 + (measuring * nearness[near]).sum() / (nearness[near].sum() + 1) * 0.5


class Compare(nn.Module):
    """A transformer block, in which each cell looks at the others of its sheet."""

    HEADS = 4

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.heed = nn.Linear(width, width)
        self.think = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width)
        )
        self.shape = 3, self.HEADS, width // self.HEADS

    def forward(self, cells: Tensor) -> Tensor:
        asked = self.ask(cells).reshape(cells.shape[0], -1, *self.shape).permute(2, 0, 3, 1, 4)
        heard = F.scaled_dot_product_attention(asked[0], asked[1], asked[2])
        cells = cells + self.heed(heard.transpose(1, 2).flatten(2))
        output: Tensor = cells + self.think(cells)
        return output


class Marks(Net):
    """Reads a sheet's cells together: a faint line is a dent beside ink, not beside its like."""

    FREE_AXES = {0: "sheets", 1: "cells"}
    HEADS = (len(v.Mark), len(v.PRINTED))

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            conv(3, 32, 4, 2),
            conv(32, 48, 3, 2),
            conv(48, 48),
            conv(48, 80, 3, 2),
            conv(80, 80),
            conv(80, 96, 3, 2, 0),
            conv(96, 128, 2, 1, 0),
            nn.Flatten(),
        )
        self.compare = nn.Sequential(Compare(128), Compare(128))
        self.head = nn.Linear(128, sum(self.HEADS))

    def forward(self, images: Tensor) -> Tensor:
        """Takes (sheets, cells, height, width, 3)."""
        cells = self.layers(centred(images.flatten(0, 1))).reshape(images.shape[0], -1, 128)
        # The print is read from each cell alone, so that it can contradict what is expected.
        alone, together = self.head(cells), self.head(self.compare(cells))
        return torch.cat([together[..., : len(v.Mark)], alone[..., len(v.Mark) :]], dim=2)

    def loss(self, output: Tensor, target: Tensor) -> Tensor:
        mark, printed = (
            F.cross_entropy(logits.flatten(0, 1), target[..., i].flatten(), ignore_index=-1)
            for i, logits in enumerate(torch.split(output, list(self.HEADS), dim=2))
        )
        return mark + 0.12 * printed


class Numbers(Net):
    """Reads a line column by column, so that one set of weights serves every place and width."""

    FREE_AXES = {0: "n", 2: "width"}

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            conv(3, 24, 4, 2),
            conv(24, 32),
            conv(32, 64, 3, 2),
            conv(64, 64),
            conv(64, 80, 3, (2, 1)),
            conv(80, 96, 3, 1, (0, 1)),
            conv(96, 128, 3, 1, (0, 1)),
            conv(128, 128, (1, 3), 1, (0, 1)),
        )
        self.head = nn.Conv2d(128, len(v.SYMBOLS) + 1, 1)

    def forward(self, images: Tensor) -> Tensor:
        output: Tensor = self.head(self.layers(centred(images)))[:, :, 0].transpose(1, 2)
        return output

    def loss(self, output: Tensor, target: Tensor) -> Tensor:
        columns = torch.full((len(output),), output.shape[1])
        chances = output.log_softmax(2).transpose(0, 1)
        total = F.ctc_loss(chances, target, columns, (target > 0).sum(1), reduction="sum")
        return total / len(output)
