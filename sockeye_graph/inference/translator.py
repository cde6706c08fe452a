"""Translating and scoring graphs in memory."""

import os
import threading
import weakref
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..formats.corpus import Corpus
from ..formats.objects import listed
from ..graph import Graph
from ..model.folder import open_ensemble
from ..model.storage import READY
from ..options import translation
from ..system.files import PathLike
from .generating import Generator
from .translation import Translation


class Translator:
    """One trained model, or an ensemble of several. Threads may share it, and take turns.

    Args:
        models: A model folder or an exported archive, or a list of them. By default, the ready model.
        options: Any search or device flag of sockeye-graph-translate, with underscores: `beam_size=1`,
            `nbest_size=3`, `plan=False`, `ensemble_mode="log_linear"`, `use_cpu=True`.

    Raises:
        SockeyeGraphError: A folder cannot be loaded, the models do not fit together, or an option is wrong.
    """

    def __init__(self, models: PathLike | Sequence[PathLike] = READY, **options: Any) -> None:
        paths = [models] if isinstance(models, str | os.PathLike) else list(models)
        settings = translation.from_python(paths, options)
        folders = open_ensemble(paths)
        self._reading = settings.reading_for(folders[0])
        self._turn = threading.Lock()
        stack = ExitStack()
        weakref.finalize(self, stack.close)  # releases the GPU's lock
        self._generator = Generator.load(folders, settings.devices, settings.search, stack)
        self._ensemble = self._generator.ensemble

    def translate(self, graphs: Iterable[Any]) -> list[Translation]:
        """Returns one translation for each graph, in order. docs/python.md lists what a graph may be."""
        graphs = listed(graphs)
        with self._turn:
            translations = self._generator.translate(self._read(graphs, False))
            self._ensemble.warn_of_unknown()
        return translations

    def score(self, graphs: Iterable[Any], sentences: Iterable[str] | None = None) -> list[float]:
        """Each sentence's negative log probability for each token. By default the sentence is the graph's `text`."""
        graphs = listed(graphs)
        texts = [sentences] if isinstance(sentences, str) else None if sentences is None else list(sentences)
        with self._turn:
            read = self._read(graphs, needs_texts=texts is None)
            if texts is not None and len(texts) != len(read):
                raise InputError(f"there are {len(read)} graphs, but {len(texts)} sentences")
            if texts is not None:
                read = [graph.with_texts([text]) for graph, text in zip(read, texts, strict=True)]
            for graph in read:
                graph.require_text(", and no sentence was given")
            scores = self._ensemble.score(list(map(self._ensemble.example, read)))
            self._ensemble.warn_of_unknown()
        return scores

    def _read(self, graphs: list[Any], needs_texts: bool) -> list[Graph]:
        return [
            graph for graph in Corpus(None, replace(self._reading, needs_texts=needs_texts), graphs=graphs) if graph
        ]
