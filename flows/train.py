"""The flow that trains a model on a user's labels."""

import logging

from paperlode.flows.artifacts import show_lines
from paperlode.flows.definition import settings_flow
from paperlode.training import own_labels
from paperlode.training.settings import TrainFlowSettings

logger = logging.getLogger(__name__)


@settings_flow(TrainFlowSettings, "train")
def train(settings: TrainFlowSettings) -> str:
    """Fine-tune a shipped model on your own labels, or train one of the papers' models."""
    outcome = own_labels.train(settings)
    logger.info("%s", "\n".join(outcome.lines()))
    show_lines("paperlode-training", f"Model for {outcome.task}", outcome.lines())
    return outcome.location
