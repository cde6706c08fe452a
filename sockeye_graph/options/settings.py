"""What flags become. All code outside this package takes these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sockeye import constants as C

from ..codec.fitting import VocabularySettings
from ..formats.limits import Limits
from ..model.folder import ModelFolder
from ..model.info import ModelInfo
from ..system.devices import DeviceSettings
from ..system.files import Inputs

TRAINING, VALIDATION = "training", "validation"  # the corpora of a run


@dataclass(frozen=True)
class DataSettings:
    """From corpora to prepared data."""

    info: ModelInfo  # but for what only the data can tell
    vocabulary: VocabularySettings
    max_seq_len: tuple[int, int]
    max_diameter: int
    base: ModelFolder | None  # --init-from
    pretrained: str | None
    graph_parts: bool
    shares_encodings: bool  # between the references of a graph


@dataclass(frozen=True)
class Schedule:
    """When to checkpoint and when to stop. The fields are named after their flags."""

    checkpoint_interval: int | None
    update_interval: int
    max_updates: int | None
    max_checkpoints: int | None
    max_num_epochs: int | None
    auto_epochs: tuple[int, int, int] | None
    learning_rate_warmup: int
    warmup_share: float | None
    decays_linearly: bool


@dataclass(frozen=True)
class TrainSettings:
    """Most fields are named after their flags."""

    output: str
    data: DataSettings
    schedule: Schedule
    devices: DeviceSettings
    encoder_options: Mapping[str, Any]  # fields of the encoder's Config
    inputs: Inputs
    flags: Mapping[str, Any]  # every option, for Sockeye and for args.yaml
    lasting: Mapping[str, Any]  # those that a resumed run must share
    is_large: bool
    has_wide_encoder: bool
    decodes: int | None  # how many validation graphs to translate at each checkpoint; less than 1 is all

    overwrite_output: bool
    dry_run: bool
    seed: int
    hint_noise: float
    pooled_dropout: bool
    batch_size: int
    batch_type: str
    bucket_width: int | None
    max_batch_nodes: int | None
    kvstore: str
    worker_timeout: int
    loss_normalization_type: str
    params: str | None
    embed_init_sigma: tuple[float, float] | None
    freeze_pretrained: bool
    freeze_embeddings: bool
    optimized_metric: str
    average_checkpoints: int
    plot_curves: str | None
    loglevel: str
    quiet: bool

    @property
    def prefers_last(self) -> bool:
        return self.optimized_metric == "last"

    @property
    def is_distributed(self) -> bool:
        return "dist" in self.kvstore


@dataclass(frozen=True)
class SearchSettings:
    """The fields are named after the flags of sockeye-graph-translate. None stands for the model's own choice."""

    beam_size: int | None = None
    nbest_size: int = 1
    batch_size: int | None = None
    bucket_width: int = 10
    checkpoints: Sequence[int] | None = None
    ensemble_mode: str = "linear"
    softmax_temperature: float | None = None
    length_penalty_alpha: float | None = None
    length_penalty_beta: float = 0.0
    brevity_penalty_type: str = C.BREVITY_PENALTY_NONE
    brevity_penalty_weight: float = 1.0
    brevity_penalty_constant_length_ratio: float = 0.0
    no_repeat_ngram: int | None = None
    coverage_penalty: float | None = None
    max_output_length_num_stds: int = C.DEFAULT_NUM_STD_MAX_OUTPUT_LENGTH
    max_output_length: int | None = None
    beam_prune: float = 0.0
    beam_search_stop: str = C.BEAM_SEARCH_STOP_ALL
    sample: int | None = None
    seed: int | None = None
    strip_unknown_words: bool = False
    replace_unk: bool | None = None
    join_bpe: bool | None = None
    plan: bool | None = None
    checker: str | None = None  # "" turns it off

    avoided: Sequence[str] = ()  # the phrases of --avoid-list
    detokenizer: str | None = None  # the language, with --detokenize
    store_beam: bool = False
    limits: Limits = field(default_factory=Limits)
