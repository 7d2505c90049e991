"""Hugging Face models, loaded without their code and without pickle."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from paperlode.errors import UsageError
from paperlode.training.architectures.batches import padded
from paperlode.training.loop import has_bfloat16

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_BATCH_PIECES = 2048


def load_pretrained(model_class: Any, name: str, **settings: Any) -> tuple[Any, Any]:
    """The tokenizer and the model of a name on the hub, or of a folder."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]  # a new output layer is no news
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model = model_class.from_pretrained(
            name, trust_remote_code=False, use_safetensors=True, dtype=torch.float32, **settings
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False, add_prefix_space=True)
    except Exception as error:  # the errors of the hub, transformers and safetensors share no base class
        cause = str(error).partition("\n")[0]
        raise UsageError(f"Cannot load {name}: {cause} It must have safetensors weights, and need no code.") from error
    return tokenizer, model.to(DEVICE)


@contextmanager
def inference() -> Iterator[None]:
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=DEVICE.type == "cpu" and has_bfloat16()):
        yield


def like_lengths(rows: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """The indices of the rows, in batches that need little padding."""
    order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
    while order:
        size = max(_BATCH_PIECES // len(rows[order[-1]]), 1)
        yield order[-size:]
        del order[-size:]


def run(model: Any, tokenizer: Any, rows: Sequence[Sequence[int]]) -> Any:
    """The model's output for rows of word pieces."""
    ids, mask = padded(rows, tokenizer.pad_token_id or 0), padded([[1] * len(row) for row in rows], 0)
    return model(input_ids=ids.to(DEVICE), attention_mask=mask.to(DEVICE))
