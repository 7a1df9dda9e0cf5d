"""Optimisers."""

from typing import Any

import torch
from torch import Tensor, distributed, nn

from ..backends.hardware import fast_dtype, has_fast_bf16
from .recipes import Recipe


def orthogonalise(matrix: Tensor) -> Tensor:
    """Push the singular values towards 1 with Muon's five Newton-Schulz steps. It also takes a stack of matrices."""
    tall = matrix.shape[-2] > matrix.shape[-1]
    result = (matrix.mT if tall else matrix) / matrix.norm(dim=(-2, -1), keepdim=True).clamp(min=1e-7)
    result = result.to(torch.bfloat16 if has_fast_bf16(matrix.device) else torch.float32)
    add_product = torch.addmm if matrix.ndim == 2 else torch.baddbmm
    for _ in range(5):
        gram = result @ result.mT
        result = add_product(result, add_product(gram, gram, gram, beta=-4.775, alpha=2.0315), result, beta=3.4445)
    return result.mT if tall else result


def orthogonalise_in_stacks(matrices: list[Tensor]) -> list[Tensor]:
    """A GPU finishes one matrix sooner than it can be handed the next."""
    done: dict[int, Tensor] = {}
    for shape in {matrix.shape for matrix in matrices}:
        places = [place for place, matrix in enumerate(matrices) if matrix.shape == shape]
        done.update(zip(places, orthogonalise(torch.stack([matrices[place] for place in places])), strict=True))
    return [done[place] for place in range(len(matrices))]


class MuonWithAdam(torch.optim.AdamW):
    """Muon for the groups marked `muon`, AdamW for the others.

    `torch.optim.Muon` always works in bfloat16, which on many processors takes longer than the batch.
    """

    MOMENTUM = 0.95

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            if group.get("muon"):
                weights = [weight for weight in group["params"] if weight.grad is not None]
                for weight, update in zip(
                    weights, _orthogonalise_all(list(map(self._lookahead, weights))), strict=True
                ):
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    # This scale gives updates the size of AdamW's, so that both share a learning rate.
                    weight.add_(update, alpha=-group["lr"] * 0.2 * max(weight.shape) ** 0.5)
                    weight.grad = None  # AdamW then passes it by
        return super().step(closure)

    def _lookahead(self, weight: Any) -> Tensor:
        """The gradient with Nesterov momentum."""
        state = self.state[weight]
        if not state:
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
        state["momentum"].lerp_(weight.grad, 1 - self.MOMENTUM)
        return weight.grad.lerp_(state["momentum"], self.MOMENTUM)


def _orthogonalise_all(matrices: list[Tensor]) -> list[Tensor]:
    """All processes hold the same matrices, so each does its share and passes it on."""
    if not distributed.is_initialized():
        is_cpu = all(matrix.is_cpu for matrix in matrices)
        return list(map(orthogonalise, matrices)) if is_cpu else orthogonalise_in_stacks(matrices)
    rank, size = distributed.get_rank(), distributed.get_world_size()
    by_shape = sorted(matrices, key=lambda matrix: matrix.numel())
    for matrix in by_shape[rank::size]:
        matrix.copy_(orthogonalise(matrix))
    for transfer in [
        distributed.broadcast(matrix, index % size, async_op=True) for index, matrix in enumerate(by_shape)
    ]:
        transfer.wait()
    return matrices


def build_optimizer(model: nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    if recipe.optimizer == "rmsprop":
        # Keras's constants, as the paper used Keras's terms throughout.
        return torch.optim.RMSprop(trained, recipe.learning_rate, alpha=0.9, eps=1e-7)
    if recipe.optimizer == "adam":
        return torch.optim.AdamW(trained, recipe.learning_rate, weight_decay=recipe.weight_decay)
    tables = {id(module.weight) for module in model.modules() if isinstance(module, nn.Embedding)}
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for weight in trained:
        hidden = weight.ndim == 2 and min(weight.shape) >= 16 and id(weight) not in tables
        (matrices if hidden else others).append(weight)
    groups = [
        {"params": matrices, "muon": True, "weight_decay": recipe.weight_decay},
        {"params": others, "weight_decay": 0.0},
    ]
    # A fused optimiser is trusted to skip a float16 step that overflowed, and Muon's part wouldn't.
    is_scaled = fast_dtype(next(model.parameters()).device) == torch.float16
    return MuonWithAdam(groups, recipe.learning_rate, betas=(0.9, 0.98), fused=not is_scaled)
