"""The heads that turn an encoder's word states into a frame-semantic parse."""

import torch
from torch import nn

from odetect.frames import LEXICON_BONUS, TARGET_KINDS
from odetect.models.configuration_event_tagger import EventTaggerConfig
from odetect.tagging import MASKED

_MAX_DISTANCE = 24
_IMPOSSIBLE = -1e4


class RoleHead(nn.Module):
    """For one target and its frame, scores each word as the start and as the end of each role."""

    def __init__(self, config: EventTaggerConfig) -> None:
        super().__init__()
        size = config.role_size
        self.frame = nn.Embedding(len(config.frames), size)
        self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, size)
        self.target = nn.Embedding(2, size)
        self.lstm = nn.LSTM(size, size * 2 // 3, num_layers=2, bidirectional=True, batch_first=True)
        self.role = nn.Embedding(len(config.roles), 4 * self.lstm.hidden_size)
        self.dropout = nn.Dropout(0.15)

    def forward(
        self, features: torch.Tensor, distances: torch.Tensor, frames: torch.Tensor, roles: torch.Tensor
    ) -> torch.Tensor:
        """Logits of shape (targets, roles, 2, words). A word's distance is 0 where it is part of the target."""
        place = self.distance(distances.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE)
        # Embeddings start small, and these few must be heard beside the features.
        inputs = features + 8 * (place + self.target((distances == 0).long()) + self.frame(frames)[:, None])
        states = self.dropout(self.lstm(self.dropout(inputs))[0])
        queries = 4 * self.role(roles).unflatten(-1, (2, -1))
        return torch.einsum("trkd,twd->trkw", queries, states)


class FrameHeads(nn.Module):
    def __init__(self, config: EventTaggerConfig) -> None:
        super().__init__()
        hidden = config.encoder_config.hidden_size
        self.targets = nn.Linear(hidden, len(TARGET_KINDS))
        self.frames = nn.Linear(hidden, len(config.frames))
        self.role_features = nn.Linear(hidden, config.role_size)
        self.roles = RoleHead(config)

    def loss(self, states: torch.Tensor, gold: dict[str, torch.Tensor]) -> torch.Tensor:
        """`gold` is laid out by `odetect.training.batches.collate`."""
        rows, distances = gold["rows"], gold["distances"]
        logits = self.frames(states[rows, gold["anchors"]]).float()
        listed = torch.zeros_like(logits).scatter(1, gold["candidates"], LEXICON_BONUS)
        # The term without the lexicon teaches frames for words that FrameNet lacks.
        loss = nn.functional.cross_entropy(logits + listed, gold["frames"])
        loss = loss + 0.3 * nn.functional.cross_entropy(logits, gold["frames"])

        if (gold["targets"] != MASKED).any():
            loss = loss + 0.5 * nn.functional.cross_entropy(self.targets(states).transpose(1, 2), gold["targets"])

        present = gold["word_mask"][rows]
        features = self.role_features(states)[rows] * present[..., None]
        scores = self.roles(features, distances, gold["frames"], gold["roles"].clamp(min=0)).float()
        starts, ends = scores.masked_fill(~present[:, None, None], _IMPOSSIBLE).unbind(dim=2)
        # One softmax over every span with start <= end, and "absent" at logit 0.
        total = nn.functional.softplus((starts.logcumsumexp(dim=-1) + ends).logsumexp(dim=-1))
        first, last = gold["role_spans"].clamp(min=0).split(1, dim=-1)
        right = (starts.gather(-1, first) + ends.gather(-1, last)).squeeze(-1) * (gold["role_spans"][..., 0] >= 0)
        return loss + 0.25 * ((total - right) * (gold["roles"] >= 0)).sum() / len(rows)
