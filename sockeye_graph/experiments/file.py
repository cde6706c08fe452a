"""An experiment's YAML files. Every value is read as text, as YAML's own types would turn `8:2` into 482."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..errors import OptionError, Origin

TRAIN, DEV, TEST = "train", "dev", "test"
_KEYS = (
    "title",
    "data",
    "seeds",
    "ensembles",
    "options",
    "search",
    "scoring",
    "also",
    "systems",
    "run",
    "groups",
    "published",
)
_SPLIT_KEYS = ("source", "target", "edges", "reference")
_NAME = re.compile(r"\w[\w.+:=-]{0,199}")
_DEFAULT_SEEDS, _MOST_SEEDS, _MOST_SYSTEMS, _MOST_VALUES = 1, 100, 1000, 100_000


class Placed(NamedTuple):
    """A value and where it is written. A mapping holds a Placed for each key, and a list holds plain values."""

    value: Any
    origin: Origin

    def error(self, cause: str) -> OptionError:
        return OptionError(f"{self.origin}: {cause}")

    def mapping(self, what: str, keys: Collection[str] | None = None) -> dict[str, "Placed"]:
        if not isinstance(self.value or {}, dict):
            raise self.error(f"{what} must be lines of `key: value`")
        for key, item in (self.value or {}).items():
            if keys is not None and key not in keys:
                raise item.error(f"{what} has no key {key}{suggestion(key, keys)}; its keys are {', '.join(keys)}")
        return self.value or {}

    def texts(self, what: str) -> list[str]:
        values = self.value if isinstance(self.value, list) else [self.value]
        if not values or not all(isinstance(value, str) and value for value in values):
            raise self.error(f"{what} must be a name, or a list of names")
        return values

    def plain(self) -> Any:
        return {key: item.plain() for key, item in self.value.items()} if isinstance(self.value, dict) else self.value


Options = Mapping[str, Placed]


def suggestion(name: str, names: Collection[str]) -> str:
    return "".join(f" (did you mean {match}?)" for match in get_close_matches(name, list(names), 1))


@dataclass(frozen=True)
class Split:
    """The files of some graphs. References are the targets, or else the graphs' own texts, unless they are named."""

    source: Sequence[str]
    target: Sequence[str] = ()
    edges: Sequence[str] = ()
    reference: Sequence[str] = ()


@dataclass(frozen=True)
class System:
    name: str
    origin: Origin
    options: Options
    search: Options
    seeds: int


@dataclass(frozen=True)
class Experiment:
    """What is to be run, with all sweeps spelled out.

    Attributes:
        also: For each further column of test BLEU, its options of the search, and any other graphs for the same texts.
        published: Figures by system, under "single" and "ensemble".
        others: Published figures of systems that are not run here.
    """

    title: str
    data: Mapping[str, Split]
    options: Options
    systems: Sequence[System]
    scoring: Options
    has_ensembles: bool = True
    also: Mapping[str, tuple[Options, Split | None]] = field(default_factory=dict)
    published: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    others: Mapping[str, str] = field(default_factory=dict)


def load(text: str | bytes, name: str) -> Placed:
    try:
        root = yaml.compose(text, yaml.BaseLoader)
        return _placed(root, Origin(name, 1), iter(range(_MOST_VALUES))) if root else Placed({}, Origin(name))
    except yaml.YAMLError as error:
        mark, cause = (
            getattr(error, "problem_mark", None),
            getattr(error, "problem", None) or str(error).splitlines()[0],
        )
        raise OptionError(f"{Origin(name, mark and mark.line + 1)}: not valid YAML: {cause}") from None
    except RecursionError:
        raise OptionError(f"{name}: it is nested too deeply, or an anchor holds itself") from None


def from_python(value: Any) -> Placed:
    """Takes what a file would hold. A tuple is one value of several parts, such as the 4:1 of `num_layers`."""
    origin = Origin("<experiment>")
    if isinstance(value, Mapping):
        return Placed({str(key): from_python(item) for key, item in value.items()}, origin)
    if isinstance(value, list):
        return Placed([from_python(item).plain() for item in value], origin)
    return Placed(
        ":".join(map(str, value)) if isinstance(value, tuple) else "" if value is None else str(value), origin
    )


def _placed(node: yaml.Node, origin: Origin, budget: Iterator[int]) -> Placed:
    """Follows anchors and `<<`, as far as the `budget` of values goes."""
    if next(budget, None) is None:
        raise OptionError(f"{origin}: the file has more than {_MOST_VALUES:,} values")
    if isinstance(node, yaml.SequenceNode):
        return Placed([_placed(item, origin, budget).plain() for item in node.value], origin)
    if isinstance(node, yaml.ScalarNode):
        return Placed(node.value, origin)
    merged: dict[str, Placed] = {}
    items: dict[str, Placed] = {}
    for key, value in node.value:
        item = _placed(value, origin._replace(line=key.start_mark.line + 1), budget)
        if not isinstance(key.value, str) or key.value in items:
            raise item.error(f"{key.value} comes twice" if isinstance(key.value, str) else "a key must be a name")
        if key.value == "<<":
            merged |= item.mapping("what `<<` merges")
        else:
            items[key.value] = item
    return Placed(merged | items, origin)


class Reader:
    """Lays files over one another, and spells out their systems.

    Args:
        takes_list: Whether an option's value is itself a list, so that only a list of lists is a sweep of it.
        presets: Names that stand for a system of that preset, unless a file defines them.
        folder: That of relative paths of data. By default, that of the file which names them.
    """

    def __init__(self, takes_list: Callable[[str], bool], presets: Collection[str], folder: Path | None) -> None:
        self._takes_list, self._presets, self._folder = takes_list, presets, folder
        self._top: dict[str, Placed] = {}
        self._run: list[Placed] = []

    def add(self, file: Placed) -> None:
        """A later file replaces the entries that it names. Its new systems are run too, unless it has a `run`."""
        given = file.mapping("an experiment", _KEYS)
        systems = given["systems"].mapping("systems") if "systems" in given else {}
        new = [name for name in systems if name not in self._section("systems") and not name.startswith("_")]
        self._run += [Placed(name, systems[name].origin) for name in new]
        if run := given.get("run"):
            self._run = [Placed(name, run.origin) for name in run.texts("run")]
        for key, item in given.items():
            is_merged = key not in ("title", "seeds", "ensembles", "run")
            self._top[key] = Placed(self._section(key) | item.mapping(key), item.origin) if is_merged else item
        self._origin = file.origin._replace(line=None)

    def experiment(self, chosen: Sequence[str] = (), seeds: int | None = None) -> Experiment:
        """`chosen` names systems, sweeps, groups or presets, in the place of `run`."""
        data = self._top.get("data", Placed({}, self._origin))
        splits = data.mapping("data", (TRAIN, DEV, TEST))
        if missing := [name for name in (TRAIN, DEV, TEST) if name not in splits]:
            raise data.error(f"data must name {', '.join(missing)}")
        sweeps = {name: self._sweep(name, item, seeds) for name, item in self._section("systems").items()}
        known = {system.name: [system] for systems in sweeps.values() for system in systems} | sweeps
        wanted = [Placed(name, Origin("--systems")) for name in chosen] or self._run
        systems = self._distinct([system for name in wanted for system in self._named(name, known, seeds)])
        published = {name: _figures(name, item) for name, item in self._section("published").items()}
        ensembles = self._top.get("ensembles", Placed("true", self._origin))
        if str(ensembles.value).lower() not in ("true", "yes", "false", "no"):
            raise ensembles.error("ensembles must be true or false")
        return Experiment(
            title=self._top["title"].texts("title")[0] if "title" in self._top else "Results",
            data={name: self._split(name, item) for name, item in splits.items()},
            options=_options(self._section("options")),
            systems=systems,
            scoring=_options(self._section("scoring")),
            has_ensembles=ensembles.value.lower() in ("true", "yes"),
            also={name: self._variant(name, item) for name, item in self._section("also").items()},
            published=published,
            others={name: figures["single"] for name, figures in published.items() if name not in known},
        )

    def _section(self, key: str) -> dict[str, Placed]:
        return self._top[key].value if key in self._top else {}

    def _distinct(self, systems: Sequence[System]) -> list[System]:
        by_folder: dict[str, System] = {}
        for system in systems:
            if by_folder.setdefault(system.name.lower(), system) != system:
                raise OptionError(f"{system.origin}: two systems are called {system.name}")
        if not systems:
            raise OptionError(f"{self._origin}: there is no system; add some under `systems`")
        return list(by_folder.values())

    def _named(self, name: Placed, known: Mapping[str, list[System]], seeds: int | None) -> list[System]:
        group = self._section("groups").get(name.value)
        systems = []
        for member in group.texts("a group") if group else [name.value]:
            if member not in known and member not in self._presets:
                names = [*known, *self._section("groups"), *self._presets]
                raise (group or name).error(f"there is no system {member}{suggestion(member, names)}")
            of_preset = Placed({"preset": Placed(member, name.origin)}, name.origin)
            systems += known.get(member) or self._sweep(member, of_preset, seeds)
        return systems

    def _inherited(self, name: str, item: Placed, heirs: Sequence[str] = ()) -> dict[str, Placed]:
        entries, systems = _options(item.mapping(f"the system {name}")), self._section("systems")
        if not (base := entries.pop("base", None)):
            return entries
        [parent, *_] = base.texts("base")
        if parent not in systems or parent in (*heirs, name):
            raise base.error(
                f"base must name another system, and not {parent}{suggestion(parent, set(systems) - {name})}"
            )
        return self._inherited(parent, systems[parent], [*heirs, name]) | entries

    def _sweep(self, name: str, item: Placed, seeds: int | None) -> list[System]:
        """The system, or one for each combination of the values that its options list."""
        entries = self._inherited(name, item)
        search = self._section("search") | entries.pop("search", Placed({}, item.origin)).mapping("search")
        own_seeds = entries.pop("seeds", None) or self._top.get("seeds")
        options, count = _options(self._section("options")) | entries, seeds or _seeds(own_seeds)
        swept = {key: option for key, option in options.items() if self._is_sweep(key, option.value)}
        systems: list[System] = []
        for values in product(*(option.value for option in swept.values())):
            chosen = {key: Placed(value, swept[key].origin) for key, value in zip(swept, values, strict=True)}
            full = "-".join([name, *(_label(key, option.value, len(swept) > 1) for key, option in chosen.items())])
            if not _NAME.fullmatch(full) or full.lower().startswith("results."):
                raise item.error(f"{full!r:.60} cannot name a folder; use letters, digits, `-`, `_` and `.`")
            if len(systems) == _MOST_SYSTEMS:
                raise item.error(f"the sweep of {name} has more than {_MOST_SYSTEMS} systems")
            systems.append(System(full, item.origin, options | chosen, _options(search), count))
        return systems

    def _is_sweep(self, key: str, value: Any) -> bool:
        is_list = isinstance(value, list) and bool(value)
        return is_list and (not self._takes_list(key) or all(isinstance(part, list) for part in value))

    def _split(self, name: str, item: Placed) -> Split:
        parts = item.mapping(name, _SPLIT_KEYS) if isinstance(item.value, dict) else {"source": item}
        if "source" not in parts:
            raise item.error(f"{name} needs a source")
        files = {}
        for key, part in parts.items():
            folder = self._folder or Path(part.origin.file).parent
            files[key] = [_existing(folder / Path(path).expanduser(), part) for path in part.texts(name)]
        return Split(**files)

    def _variant(self, name: str, item: Placed) -> tuple[Options, Split | None]:
        if not _NAME.fullmatch(name) or name in (DEV, TEST):
            raise item.error(f"{name!r:.60} cannot name a further column")
        options = _options(item.mapping(name))
        source = options.pop("source", None)
        return options, source and self._split(name, source)


def _existing(path: Path, named_at: Placed) -> str:
    for candidate in (path, Path(f"{path}.gz")):
        if candidate.exists():
            return str(candidate.absolute())
    raise named_at.error(f"{path} does not exist, with .gz or without")


def _options(entries: Options) -> dict[str, Placed]:
    """Options may be spelled as their flags are."""
    return {key.lstrip("-").replace("-", "_"): item for key, item in entries.items()}


def _seeds(item: Placed | None) -> int:
    if item and not (isinstance(item.value, str) and item.value in map(str, range(1, _MOST_SEEDS + 1))):
        raise item.error(f"seeds is how many there are, from 1 to {_MOST_SEEDS}")
    return int(item.value) if item else _DEFAULT_SEEDS


def _label(option: str, value: Any, is_among_others: bool) -> str:
    """Spells one value of a sweep, for the system's name.

    >>> _label("graph_noise", "0.25", False), _label("copy", "false", False), _label("num_layers", ["4", "1"], True)
    ('0.25', 'no-copy', 'num-layers-4+1')
    """
    flag, text = option.replace("_", "-"), "+".join(map(str, value)) if isinstance(value, list) else str(value)
    if text.lower() in ("true", "yes", "false", "no"):
        return flag if text.lower() in ("true", "yes") else f"no-{flag}"
    text = re.sub(r"[^\w.+:-]+", "-", text).strip("-") or "none"
    return f"{flag}-{text}" if is_among_others else text


def _figures(name: str, item: Placed) -> dict[str, str]:
    parts = item.mapping(name, ("single", "ensemble")) if isinstance(item.value, dict) else {"single": item}
    return {"single": ""} | {kind: ", ".join(part.texts(name)) for kind, part in parts.items()}
