"""The functions and classes of the public API that need both the core and facts to text."""

import os
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .cli.flags import training, translation
from .errors import InputError
from .facts.checks.checker import coverage
from .facts.generation.generator import Generator
from .facts.ready import READY, located
from .facts.results import Translation
from .facts.tables.files import TABLES
from .formats.base import ReadSettings
from .formats.corpus import Corpus, settings_for
from .formats.objects import listed
from .graphs.graph import Graph
from .model.folder import open_ensemble
from .search.hypothesis import Encoding
from .system.files import PathLike
from .training.run import run

if TYPE_CHECKING:
    from .evaluation.comparison import Comparison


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


def experiment(
    file: PathLike | Mapping[str, Any],
    output: PathLike,
    *,
    systems: Sequence[str] = (),
    seeds: int | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Runs an experiment as sockeye-graph-experiment does, and returns the content of `results.json`.

    Args:
        file: Its YAML file, or the same as a dict. In a dict, a tuple is a pair such as 4:1, and a list is a sweep.
        output: The work folder.
        systems, seeds, jobs: As the command's flags.

    Raises:
        SockeyeGraphError: The experiment has a mistake. Jobs that fail raise nothing, and are listed under "failures".
    """
    from .cli.experiment import run_experiment, saying_once
    from .cli.flags.experiments import Plan
    from .experiments.file import from_python, load

    read = from_python(file) if isinstance(file, Mapping) else load(Path(file).read_bytes(), os.fspath(file))
    with saying_once():
        return run_experiment(Plan([read], Path(output), None, systems, seeds), jobs).to_json()


def compare(
    systems: Mapping[str, Iterable[str]],
    references: Iterable[str | Iterable[str]],
    graphs: Iterable[Any] | None = None,
    **options: Any,
) -> "Comparison":
    """Scores several systems as sockeye-graph-evaluate does, and tests each against the first.

    Args:
        systems: Each one's texts, by its name.
        references: For each text a string, or a list of strings.
        graphs: For scores by size, depth and so on, in any form that `Translator` takes.
        options: `lowercase`, `tokenize`, `protocol`, `seen_categories` and `ter`, as the command's flags.

    >>> compare({"a": ["the cat sat down"], "b": ["a dog"]}, ["the cat sat down"], ter=False)["a"]["chrf"]
    100.0
    """
    from .evaluation.comparison import Scoring, TestSet
    from .evaluation.metrics import as_lists, cleaned, cleaned_references
    from .evaluation.sentences import Reference

    if not (isinstance(systems, Mapping) and systems):
        raise InputError("expected a dict, with the texts of each system under its name")
    given = references if isinstance(references, str) else list(references)
    pairs = {str(name): as_lists(texts, given) for name, texts in systems.items()}
    entries = list(map(Reference, cleaned_references(next(iter(pairs.values()))[1])))
    reading = ReadSettings(needs_texts=False, tables=TABLES)
    read = None if graphs is None else ("<graphs>", list(Corpus(None, reading, graphs=listed(graphs))))
    test = TestSet([("<references>", entries)], read, Scoring(**options), coverage)
    return test.compare([(name, cleaned(texts, name)) for name, (texts, _) in pairs.items()])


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

    def encode(self, graphs: Iterable[Any]) -> list[Encoding]:
        """Returns the encoder's final state for each node of each graph. An ensemble's states stand side by side."""
        graphs = listed(graphs)
        with self._turn:
            encodings = self._ensemble.encode(list(map(self._ensemble.source, self._read(graphs, False))))
            self._ensemble.warn_of_unknown()
        return encodings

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
