"""The training loop, for any torch model and any kind of batch."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import Progress, TextColumn
from torch import nn

from paperlode.errors import UsageError


@dataclass(frozen=True)
class Schedule:
    """The rate rises over the first `warm_up` of the steps, and falls to zero over the last `cool_down`."""

    steps: int
    learning_rate: float = 2e-3
    weight_decay: float = 0.01
    warm_up: float = 0.03
    cool_down: float = 0.7
    largest_gradient: float = 1.0
    checkpoint_every: int = 500
    seed: int = 0

    def rate(self, step: int) -> float:
        rising = (step + 1) / max(self.warm_up * self.steps, 1)
        falling = (self.steps - step) / max(self.cool_down * self.steps, 1)
        return self.learning_rate * min(rising, 1, falling)


def train(
    model: nn.Module,
    loss_at: Callable[[int], torch.Tensor],
    schedule: Schedule,
    checkpoint: Path | None = None,
    title: str = "Training",
) -> None:
    """Minimise `loss_at(step)`, which picks its batch from the step alone, so that a resumed run ends the same.

    An existing checkpoint is resumed, and a finished one only loaded. The model is left in evaluation mode.
    """
    sparse = [part.weight for part in model.modules() if getattr(part, "sparse", False)]
    dense = [each for each in model.parameters() if each.requires_grad and not any(each is other for other in sparse)]
    optimizers = _optimizers(dense, sparse, schedule)
    first_step = _resume(checkpoint, [model, *optimizers], schedule) if checkpoint and checkpoint.exists() else 0
    model.train()
    columns = (*Progress.get_default_columns(), TextColumn("loss {task.fields[loss]:.4f}"))
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=1) as progress:
        bar = progress.add_task(title, total=schedule.steps, completed=first_step, loss=0)
        mean_loss = 0.0
        for step in range(first_step, schedule.steps):
            torch.default_generator.manual_seed(schedule.seed * schedule.steps + step)
            with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
                loss = loss_at(step)
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(dense, schedule.largest_gradient)
            _update(optimizers, schedule.rate(step))
            mean_loss += (loss.item() - mean_loss) / min(step - first_step + 1, 100)
            progress.update(bar, advance=1, loss=mean_loss)
            if checkpoint and ((step + 1) % schedule.checkpoint_every == 0 or step + 1 == schedule.steps):
                _save(checkpoint, [model, *optimizers], schedule, step + 1)
    model.eval()


def has_bfloat16() -> bool:
    """Without the instructions for it, bfloat16 is slower than float32."""
    return bool(torch.cpu._is_avx512_bf16_supported())


def _optimizers(dense: list[Any], sparse: list[Any], schedule: Schedule) -> list[torch.optim.Optimizer]:
    adam = torch.optim.AdamW(dense, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True)
    return [adam, torch.optim.SparseAdam(sparse)] if sparse else [adam]


def _update(optimizers: list[torch.optim.Optimizer], rate: float) -> None:
    for optimizer in optimizers:
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()
        optimizer.zero_grad()


def _save(path: Path, parts: list[Any], schedule: Schedule, step: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(path.name + ".part")
    torch.save({"schedule": asdict(schedule), "step": step, "parts": [part.state_dict() for part in parts]}, unfinished)
    unfinished.replace(path)


def _resume(path: Path, parts: list[Any], schedule: Schedule) -> int:
    saved = torch.load(path, weights_only=True)
    if saved["schedule"] != asdict(schedule):
        raise UsageError(f"{path} is the checkpoint of a run with other settings. Delete it to start again.")
    for part, state in zip(parts, saved["parts"], strict=True):
        part.load_state_dict(state)
    return int(saved["step"])
