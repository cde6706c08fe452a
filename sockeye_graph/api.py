"""The functions and classes of the public API that need both the core and facts to text."""

import os
import threading
import weakref
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from .cli.flags import training, translation
from .errors import InputError
from .facts.generation.generator import Generator
from .facts.ready import READY, located
from .facts.results import Translation
from .facts.tables.files import TABLES
from .formats.corpus import Corpus, settings_for
from .formats.objects import listed
from .graphs.graph import Graph
from .model.folder import open_ensemble
from .system.files import PathLike
from .training.run import run


def read_graphs(
    path: PathLike | Sequence[PathLike],
    *,
    target: PathLike | Sequence[PathLike] | None = None,
    edges: PathLike | Sequence[PathLike] | None = None,
    **options: Any,
) -> list[Graph]:
    """Reads graphs in any format that the commands read. Empty lines are left out.

    Args:
        path: A file, which may be compressed with gzip; a folder; or a list of them.
        target: A file with one sentence for each graph, which becomes the graph's `text`.
        edges: The edges of an edge list that comes in two files.
        source_format: As for --source-format. By default it is told from the content.
        language: Which texts to take from WebNLG, or which labels from RDF.
        sentence_key: The key of the text in AMR or JSON, if it is none of the usual ones.
        subject_column, text_column: A table's, if they are not the usual ones.
        sheet: Of a workbook. By default, the first that is visible.
        columns, skip_columns: The only columns that are read, or those that are not.
        per_subject: Whether an RDF file gives a graph for each subject, instead of one in all.
        max_nodes, max_edges, max_nesting: The limits on one graph.

    Raises:
        InputError: The file cannot be read, or holds a bad graph or one past the limits.
    """
    return [graph for graph in Corpus(path, settings_for(TABLES, **options), target, edges) if graph]


def train(source: Any, validation_source: Any, output: PathLike, **options: Any) -> Path:
    """Trains a model, or resumes the run in `output`, and returns that folder.

    Args:
        source: Files or folders of training graphs, or a list of graphs with their texts (see docs/python.md).
        validation_source: The same, for early stopping.
        output: The model folder.
        options: Any flag of sockeye-graph-train, with underscores: `preset="amr-g2s"`, `num_layers=(4, 1)`.

    Raises:
        SockeyeGraphError: An option, the data or the folder cannot be used, or training diverged.
    """
    run(*training.from_python(source, validation_source, output, options))
    return Path(output)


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
        folders = open_ensemble(map(located, paths))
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
