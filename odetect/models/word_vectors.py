"""The frozen word vectors under the paper's recurrent models."""

import torch
from torch import nn


class FrozenVectors(nn.Module):
    """A buffer, since transformers reinitialises embeddings and makes frozen ones trainable again on loading."""

    def __init__(self, words: int, size: int) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(words, size))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(ids, self.table)


class PaddedBiLSTM(nn.Module):
    """A BiLSTM whose states ignore padding on the right. On a CPU it is several times faster than packing."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.leftward = nn.LSTM(input_size, hidden_size, batch_first=True)

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        width = inputs.shape[1]
        mirror = ((mask.sum(dim=1, keepdim=True) - 1 - torch.arange(width, device=mask.device)) % width)[..., None]
        leftward = self.leftward(inputs.take_along_dim(mirror, dim=1))[0].take_along_dim(mirror, dim=1)
        return torch.cat([self.rightward(inputs)[0], leftward], dim=-1)
