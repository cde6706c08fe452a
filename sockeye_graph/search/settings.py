"""How to search."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sockeye import constants as C

from ..graphs.limits import Limits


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
