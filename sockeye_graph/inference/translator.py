"""Translating and scoring graphs in memory."""

import os
import weakref
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

from sockeye.utils import seed_rngs

from ..corpus import Corpus, with_text
from ..devices import choose_devices
from ..errors import InputError, OptionError
from ..files import PathLike
from ..graph import Graph
from ..model_folder import ModelFolder, open_ensemble
from ..options import translation
from ..pipeline import Example, require_target
from .ensemble import Ensemble
from .search import SearchSettings
from .translation import Translation


class Translator:
    """One trained model, or an ensemble of several.

    Args:
        models: A model folder, or a list of them.
        options: Any search or device flag of sockeye-graph-translate, with underscores: `beam_size=1`,
            `nbest_size=3`, `ensemble_mode="log_linear"`, `use_cpu=True`.

    Raises:
        SockeyeGraphError: A folder cannot be loaded, the models do not fit together, or an option is wrong.
    """

    def __init__(self, models: PathLike | Sequence[PathLike], **options: Any) -> None:
        paths = [models] if isinstance(models, str | os.PathLike) else list(models)
        self._args = translation.from_python(paths, options)
        self._folders = open_ensemble(paths)
        self._reading = translation.reading_for(self._args, self._folders[0])
        stack = ExitStack()
        weakref.finalize(self, stack.close)  # releases the GPU's lock
        self._ensemble = load_ensemble(self._args, self._folders, stack)

    def translate(self, graphs: Iterable[Graph]) -> list[Translation]:
        """Returns one translation for each graph, in order."""
        translations = self._ensemble.translate(self._prepare(graphs))
        self._ensemble.warn_of_unknown()
        return translations

    def score(self, graphs: Iterable[Graph], sentences: Iterable[str] | None = None) -> list[float]:
        """Scores each sentence against its graph, as `Translation.score` does. By default it is the graph's `text`."""
        graphs = list(graphs)
        if sentences is not None:
            sentences = [sentences] if isinstance(sentences, str) else list(sentences)
            if len(sentences) != len(graphs):
                raise InputError(f"there are {len(graphs)} graphs, but {len(sentences)} sentences")
            graphs = [with_text(graph, sentence) for graph, sentence in zip(graphs, sentences, strict=True)]
        scores = self._scorer.score([require_target(example) for example in self._prepare(graphs)])
        self._scorer.warn_of_unknown()
        return scores

    @cached_property
    def _scorer(self) -> Ensemble:
        settings = replace(self._ensemble.settings, beam_size=1, nbest_size=1)
        return Ensemble(self._folders, self._ensemble.members[0].context, settings, self._args.checkpoints)

    def _prepare(self, graphs: Iterable[Graph]) -> list[Example]:
        if isinstance(graphs, Graph | str | os.PathLike):
            raise InputError("expected a list of Graph objects; read_graphs gets one from a file")
        return [self._folders[0].info.pipeline(graph) for graph in Corpus(graphs, self._reading) if graph]


def load_ensemble(args: Namespace, folders: Sequence[ModelFolder], stack: ExitStack) -> Ensemble:
    contexts = choose_devices(args.device_ids, args.use_cpu, args.disable_device_locking, args.lock_dir, stack)
    if len(contexts) > 1:
        raise OptionError("--device-ids: translating and scoring use one device")
    if args.sample is not None:
        seed_rngs(int.from_bytes(os.urandom(4), "big") if args.seed is None else args.seed)
    settings = SearchSettings(
        **{field.name: getattr(args, field.name) for field in fields(SearchSettings) if field.name in args}
    )
    return Ensemble(folders, contexts[0], settings, args.checkpoints)
