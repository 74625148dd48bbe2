"""A temporal convolution network that labels every step of a sequence."""

from torch import Tensor, nn


class TemporalNetwork(nn.Module):
    def __init__(self, channels: int, classes: int, width: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        self.reach = 1 + sum(dilations)  # how many steps to either side one answer depends on
        self.enter = nn.Sequential(nn.Conv1d(channels, width, 3, padding=1), nn.BatchNorm1d(width), nn.ReLU())
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv1d(width, width, 3, padding=dilation, dilation=dilation, bias=False),
                nn.BatchNorm1d(width),
                nn.ReLU(),
                nn.Conv1d(width, width, 1),
            )
            for dilation in dilations
        )
        self.leave = nn.Sequential(nn.BatchNorm1d(width), nn.ReLU(), nn.Conv1d(width, classes, 1))

    def forward(self, steps: Tensor) -> Tensor:
        """(batch, time, channels) to logits (batch, time, classes)."""
        hidden = self.enter(steps.transpose(1, 2))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        logits: Tensor = self.leave(hidden)
        return logits.transpose(1, 2)
