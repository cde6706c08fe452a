"""From an experiment's files to its jobs and test sets. Every option and all data is checked on the way."""

import json
import re
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from ...errors import InputError, Origin, SockeyeGraphError
from ...evaluation.comparison import Scoring, TestSet, read_reference_sets, read_sources
from ...evaluation.metrics import cleaned_references
from ...evaluation.sentences import Reference, common_length, read_sentences
from ...experiments.file import DEV, TEST, TRAIN, Experiment, Options, Placed, Reader, Split, System
from ...experiments.jobs import TRAINED, Job
from ...facts.checks.checker import coverage
from ...formats.base import ReadSettings
from ...formats.corpus import Corpus
from ...graphs.limits import Limits
from ...pretrained.checkpoint import Checkpoint
from ...system.devices import DeviceSettings
from ...training.run_folder import RunFolder
from ...training.settings import TrainSettings
from . import evaluation, groups, presets, training, training_flags, translation
from .parser import Parser
from .resolving import CORPUS_OPTIONS

_READING = {field.name for kind in (ReadSettings, Limits) for field in fields(kind)} - {"parser", "pretokenized"}
_DEVICES = {field.name for field in fields(DeviceSettings)}
_NOT_FOR_TRAINING = {
    **dict.fromkeys(CORPUS_OPTIONS, "name the files under `data`"),
    **dict.fromkeys(("output", "overwrite_output", "dry_run", "self_test"), "the experiment sees to that"),
    "seed": "`seeds` says how many there are",
}
_NOT_FOR_SEARCH = dict.fromkeys(("models", "nbest_size", *_DEVICES), "the experiment sees to that")
_FILES = ("config", "params", "init_from", "pretrained", "node_vectors", "source_vocab", "target_vocab", "avoid_list")
_HYPHEN = re.compile(" ?@([-/:])@ ?")


class Plan:
    """An experiment whose options and data are sound.

    Attributes:
        devices: As its options ask for them.
        encoders: The names of those that its systems use.
    """

    def __init__(
        self,
        files: Sequence[Placed],
        work: Path,
        folder: Path | None = None,
        systems: Sequence[str] = (),
        seeds: int | None = None,
        overrides: Mapping[str, Any] = {},
    ) -> None:
        """`overrides` are options of training that outrank those of the files."""
        self._parser = parser = training_flags.build_parser()
        lists = {name for name, action in parser.options.items() if action.nargs in ("+", "*")}
        reader = Reader(lists.__contains__, presets.names(), folder)
        for file in files:
            reader.add(file)
        self.experiment: Experiment = reader.experiment(systems, seeds)
        self.work, self._overrides = work.absolute(), overrides
        common = {name: item for name, item in self.experiment.options.items() if name in _READING | _DEVICES}
        args = Namespace(**parser.defaults() | _converted(parser, common, {}) | dict(overrides))
        self.devices = groups.settings_from(DeviceSettings, args)
        self._reading = replace(groups.reading_from(args), parser=None)
        self._digest = cache(self._digest_of)
        self.encoders: set[str] = set()
        self.is_pretrained = False
        self._joins_hyphens, scoring = self._scoring()
        by_system = [self._jobs(system) for system in self.experiment.systems]
        models = sorted(
            (job for jobs in by_system for job in jobs if job.training), key=lambda job: job.training["seed"]
        )
        self.jobs = [*models, *(job for jobs in by_system for job in jobs if not job.training)]
        self.dev, self.test = (self._test_set(self.experiment.data[name], scoring) for name in (DEV, TEST))
        self._check_data()

    def read_text(self, path: Path) -> list[str]:
        return list(map(self._joined, read_sentences(path)))

    def _joined(self, text: str) -> str:
        return _HYPHEN.sub(r"\1", text) if self._joins_hyphens else text

    def _scoring(self) -> tuple[bool, Scoring]:
        parser, options = evaluation.build_parser(), self.experiment.scoring
        parser.add_argument("--join-hyphens", action="store_true")
        known = {"join_hyphens", *(field.name for field in fields(Scoring))}
        refused = dict.fromkeys(parser.options.keys() - known, "it is no option of scoring")
        args, chosen = parser.settle(_converted(parser, options, refused), {}, parser.defaults() | {"ter": False})
        with _placed_at(Origin("scoring"), options):
            evaluation.check_scoring(parser, args, chosen)
        return args.join_hyphens, groups.settings_from(Scoring, args)

    def _jobs(self, system: System) -> list[Job]:
        for name in _DEVICES & system.options.keys():
            if system.options[name] != self.experiment.options.get(name):
                raise system.options[name].error(f"{name} is for all systems, so it goes under `options`")
        given = _converted(self._parser, system.options, _NOT_FOR_TRAINING) | dict(self._overrides)
        options = _as_json({name: value for name, value in given.items() if name not in _DEVICES})
        train, dev = (self.experiment.data[name] for name in (TRAIN, DEV))
        corpora = dict(
            zip(
                CORPUS_OPTIONS,
                (train.source, train.target, train.edges, dev.source, dev.target, dev.edges),
                strict=True,
            )
        )
        flags = {"keep_last_params": 1, **options, **{name: paths for name, paths in corpora.items() if paths}}
        record = {name: Path(value).name if name in _FILES and value else value for name, value in options.items()}
        record |= {"training data": self._digest(TRAIN), "dev data": self._digest(DEV)}
        decoding, records = self._decoding(system, {name: options[name] for name in options.keys() & _READING}, record)
        names, jobs = [f"{system.name}/seed{seed}" for seed in range(1, system.seeds + 1)], []
        with _placed_at(system.origin, system.options, system.name):
            settings = self._settings({**flags, "output": self.work / names[0]})
            for seed, name in enumerate(names, 1):
                jobs.append(
                    Job(str(self.work), name, [name], flags | {"seed": seed}, decoding, {TRAINED: record, **records})
                )
                self._require_same(jobs[-1], settings)
        if len(names) > 1 and self.experiment.has_ensembles:
            decoding, records = (
                {key: item for key, item in part.items() if key != DEV} for part in (decoding, records)
            )
            jobs.append(Job(str(self.work), f"{system.name}/ensemble{len(names)}", names, {}, decoding, records))
        return jobs

    def _settings(self, flags: Mapping[str, Any]) -> TrainSettings:
        settings, _ = training.from_options(self._parser, self._parser.convert(flags))
        self.encoders.add(settings.flags["encoder"])
        if settings.data.pretrained:
            self.is_pretrained = bool(_checkpoint(settings.data.pretrained))
        return settings

    def _require_same(self, job: Job, settings: TrainSettings) -> None:
        job.require_same_training()
        if (folder := RunFolder(job.path())).has_started and not job.has_done(TRAINED):
            lasting = {name: value for name, value in settings.lasting.items() if name != "--seed"}
            folder.check_same_options(lasting, remedy=f"give the system another name, or delete {job.path().parent}")

    def _decoding(
        self, system: System, reading: Mapping[str, Any], trained: Any
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """For each text, the options of translating, and the record of all that it depends on."""
        decoding, records, parser = {}, {}, translation.build_translate_parser()
        if plan := system.search.get("plan"):
            raise plan.error("the table is of the models' own texts; planned ones can be a column under `also`")
        texts: dict[str, tuple[Options, Split | None]] = {DEV: ({}, None), TEST: ({}, None), **self.experiment.also}
        for text, (further, split) in texts.items():
            given = {**system.search, **further}
            search = _as_json(_converted(parser, given, _NOT_FOR_SEARCH))
            with _placed_at(system.origin, given, system.name):
                translation.from_python(["model"], search)
            name = text if split or text == DEV else TEST
            files = self._split(name)
            source = {"input": files.source, "input_graphs": files.edges or None}
            decoding[text] = {"plan": False, "quiet": True, **reading, **search, **source}
            records[text] = {"search": search, "graphs": self._digest(name), "models": trained}
        return decoding, records

    def _split(self, name: str) -> Split:
        return self.experiment.data.get(name) or self.experiment.also[name][1] or self.experiment.data[TEST]

    def _corpus(self, split: Split) -> Corpus:
        reading = replace(self._reading, needs_texts=not split.target)
        return Corpus(split.source, reading, split.target or None, split.edges or None)

    def _digest_of(self, name: str) -> str:
        return self._corpus(self._split(name)).digest()

    def _test_set(self, split: Split, scoring: Scoring) -> TestSet:
        graphs = read_sources(split.source, split.edges or None, self._reading)
        if split.reference:
            sets = read_reference_sets(split.reference, self._reading, len(graphs[1]))
        else:
            entries = list(self._corpus(split))
            texts = cleaned_references([graph.references if graph else () for graph in entries])
            sets = [(graphs[0], list(map(Reference, texts, entries)))]
        sets = [
            (name, [one._replace(texts=list(map(self._joined, one.texts))) for one in entries])
            for name, entries in sets
        ]
        if not any(reference.texts for _, entries in sets for reference in entries):
            raise InputError(
                "has no texts to score against; name a `target` or a `reference` beside it", Origin(graphs[0])
            )
        return TestSet(sets, graphs, scoring, coverage)

    def _check_data(self) -> None:
        """Reads what training and the further columns would, so that a bad graph is found before any job."""
        corpus = self._corpus(self.experiment.data[TRAIN])
        for graph in filter(
            None, corpus if any(job.training and not job.has_done(TRAINED) for job in self.jobs) else ()
        ):
            if not corpus.kind.has_facts:  # WebNLG has entries that nobody described
                graph.require_text(", and `train` names no target")
        others = [split for _, split in self.experiment.also.values() if split]
        splits = [self.experiment.data[TEST], *others] if others else []
        if splits:
            common_length([read_sources(split.source, split.edges or None, self._reading) for split in splits])


_checkpoint = cache(lambda name: Checkpoint(name).name)  # downloads it once, for all jobs


def _converted(parser: Parser, options: Options, refused: Mapping[str, str]) -> dict[str, Any]:
    """Checks each option as its flag would be. A file that lies beside the experiment's is found there."""
    values: dict[str, Any] = {}
    for name, item in options.items():
        if name in refused:
            raise item.error(f"{name} cannot be set here: {refused[name]}")
        value = item.plain()
        if (
            name in _FILES
            and isinstance(value, str)
            and value
            and (path := Path(item.origin.file).parent / value).exists()
        ):
            value = str(path.absolute())
        with _placed_at(item.origin, {}):
            values |= parser.convert({name: value})
    return values


def _as_json(values: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(values))


@contextmanager
def _placed_at(origin: Origin, options: Options, system: str = "") -> Iterator[None]:
    """Gives an error the place of the first option that it names, or else `origin`."""
    try:
        yield
    except InputError:
        raise
    except SockeyeGraphError as error:
        named = (flag.removeprefix("no-").replace("-", "_") for flag in re.findall(r"--([a-z][\w-]*)", str(error)))
        origin = next((options[name].origin for name in named if name in options), origin)
        raise type(error)(f"{origin}: {f'{system}: ' if system else ''}{error}") from None
