"""The Namespace that Sockeye's training takes: the flags, and what follows from the data."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sockeye import constants as C

from ..counting import ceil_div
from ..model.info import ModelInfo
from .iterator import GraphIterator
from .settings import Schedule, TrainSettings


def sockeye_arguments(
    settings: TrainSettings, info: ModelInfo, output: Path, batches: GraphIterator, is_replicated: bool
) -> Namespace:
    encoder_options = {**settings.encoder_options, "edge_types": list(info.edge_types)}
    changes: dict[str, Any] = {
        "output": str(output),
        "dry_run": False,
        "attention_based_copying": info.codec.copy,
        "encoder_options": encoder_options,
        "no_bucketing": False,  # the iterator sees to it
        "kvstore": "local",
        "loss_normalization_type": "batch" if is_replicated else settings.loss_normalization_type,
        **_limits(settings.schedule, len(batches), batches.num_pairs),
    }
    if settings.prefers_last:  # plateaus and divergence still need a score
        changes["optimized_metric"] = C.PERPLEXITY
    if settings.dry_run:
        changes["max_updates"] = 0
    if info.pretrained:
        shape = info.pretrained.shape
        encoder_options |= {"shape": asdict(shape), "num_layers": shape.encoder_layers}
        tying = C.WEIGHT_TYING_SRC_TRG_SOFTMAX if shape.ties_output else C.WEIGHT_TYING_SRC_TRG
        changes |= {"num_embed": (shape.width, shape.width), "weight_tying": True, "weight_tying_type": tying}
    return Namespace(**{**settings.flags, **changes})


def _limits(schedule: Schedule, batches: int, pairs: int) -> dict[str, Any]:
    interval = schedule.checkpoint_interval or ceil_div(batches, schedule.update_interval)
    epochs = schedule.max_num_epochs
    if schedule.auto_epochs and (epochs, schedule.max_updates, schedule.max_checkpoints) == (None, None, None):
        wanted, fewest, most = schedule.auto_epochs
        epochs = min(max(round(wanted / pairs), fewest), most)
    # Sockeye counts --max-checkpoints from each start, so that a resumed run would go further than an undisturbed one.
    limits = [schedule.max_updates, schedule.max_checkpoints and schedule.max_checkpoints * interval]
    if schedule.decays_linearly and epochs is not None:
        limits.append(epochs * batches // schedule.update_interval)
    updates = min((limit for limit in limits if limit is not None), default=None)
    has_share = schedule.warmup_share is not None and updates is not None
    return {
        "checkpoint_interval": interval,
        "max_num_epochs": epochs,
        "max_updates": updates,
        "max_checkpoints": None,
        "learning_rate_warmup": int((schedule.warmup_share or 0) * (updates or 0))
        if has_share
        else schedule.learning_rate_warmup,
    }
