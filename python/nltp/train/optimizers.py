"""The optimisers of a run, stepped as one."""

from typing import Any

import torch
from torch import nn

from .recipe import Schedule


def tuned_parameters(network: nn.Module, schedule: Schedule) -> dict[str, nn.Parameter]:
    def is_frozen(name: str) -> bool:
        part, module, *rest = [*name.split("."), ""]
        depth = int(rest[0]) if (part, module) == ("encoder", "layers") else 0
        return part == "encoder" and (schedule.frozen_encoder or depth < schedule.frozen_layers)

    return {name: p for name, p in network.named_parameters() if p.requires_grad and not is_frozen(name)}


class Optimizers:
    def __init__(self, parameters: dict[str, nn.Parameter], schedule: Schedule) -> None:
        groups: dict[str, list[nn.Parameter]] = {}
        for name, parameter in parameters.items():
            groups.setdefault(_kind(name, parameter), []).append(parameter)
        rates = {
            "matrix": schedule.rate,
            "vector": schedule.rate,
            "head": schedule.head_rate or schedule.rate,
            "crf": schedule.crf_rate,
            "distance": max(schedule.crf_rate, schedule.embedding_rate or schedule.rate),
            "embedding": schedule.embedding_rate or schedule.rate,
        }
        self._schedule = schedule
        self._dense = [parameter for kind, group in groups.items() if kind != "sparse" for parameter in group]
        self._optimizers: list[torch.optim.Optimizer] = []
        if "sparse" in groups:
            self._optimizers.append(torch.optim.SparseAdam(groups.pop("sparse"), rates["embedding"]))
        if schedule.muon and "matrix" in groups:
            matrices = groups.pop("matrix")
            self._optimizers.append(
                torch.optim.Muon(matrices, schedule.rate, schedule.weight_decay, adjust_lr_fn="match_rms_adamw")
            )
        adam_groups = [
            {"params": group, "lr": rates[kind], "weight_decay": schedule.weight_decay * (kind in ("matrix", "head"))}
            for kind, group in groups.items()
        ]
        self._optimizers.append(torch.optim.AdamW(adam_groups, betas=(0.9, 0.99), fused=True))
        self._rates = [[group["lr"] for group in optimizer.param_groups] for optimizer in self._optimizers]

    def step(self, progress: float) -> None:
        """Applies and clears the gradients of the step that starts at this share of the schedule."""
        schedule, stride = self._schedule, 1 / self._schedule.steps
        rising = (progress + stride) / max(stride, schedule.warm_up)
        falling = (1 - progress) / max(stride, schedule.decay)
        nn.utils.clip_grad_norm_(self._dense, schedule.clip, error_if_nonfinite=True)
        for optimizer, rates in zip(self._optimizers, self._rates, strict=True):
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(1.0, rising, falling)
            optimizer.step()
            optimizer.zero_grad()

    def state(self) -> list[dict[str, Any]]:
        return [optimizer.state_dict() for optimizer in self._optimizers]

    def restore(self, states: list[dict[str, Any]]) -> None:
        for optimizer, state in zip(self._optimizers, states, strict=True):
            optimizer.load_state_dict(state)


def _kind(name: str, parameter: nn.Parameter) -> str:
    if name == "encoder.pairs.weight":
        return "sparse"
    if name.endswith(".crf"):
        return "crf"
    if name in ("encoder.tokens.weight", "encoder.shapes.weight"):
        return "embedding"
    if name.endswith(("distance.weight", "shift.weight")):
        return "distance"
    if name.startswith("heads."):
        return "head"
    return "matrix" if parameter.dim() == 2 else "vector"
