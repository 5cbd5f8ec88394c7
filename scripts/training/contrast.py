"""The contrastive loss that both embeddings are trained with."""

from __future__ import annotations

from torch import Tensor
from torch.nn import functional

_SHARPNESS = 12.0
_MATCH, _MISMATCH = 0.7, 0.5  # similarities; they give the cosine a meaning of its own, and not only an order


def contrastive(embeddings: Tensor, unlike: Tensor) -> tuple[Tensor, Tensor]:
    """Each one's loss, and its similarity to its fellow, which is half the batch further on."""
    unit = functional.normalize(embeddings, dim=1)
    fellow = (unit * unit.roll(len(unit) // 2, 0)).sum(1)
    rivals = (_SHARPNESS * unit @ unit.T).masked_fill(~unlike, -30).logsumexp(1)
    ranking = functional.softplus(rivals - _SHARPNESS * fellow)
    levels = functional.softplus(_SHARPNESS * (_MATCH - fellow))
    return ranking + 0.3 * (levels + functional.softplus(rivals - _SHARPNESS * _MISMATCH)), fellow
