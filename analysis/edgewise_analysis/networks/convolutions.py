"""Residual convolutions along time."""

from torch import Tensor, nn


class Convolutions(nn.Module):
    def __init__(self, width: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        # Pictures one row high: with the channels last in memory, no layer has to transpose its input.
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(width, width, (1, 3), padding=(0, dilation), dilation=(1, dilation), bias=False),
                nn.BatchNorm2d(width),
                nn.ReLU(inplace=True),
                nn.Conv2d(width, width, 1),
            )
            for dilation in dilations
        )

    def forward(self, steps: Tensor) -> Tensor:
        hidden = steps[:, None].permute(0, 3, 1, 2)
        for layer in self.layers:
            hidden = hidden + layer(hidden)
        return hidden.permute(0, 2, 3, 1)[:, 0]
