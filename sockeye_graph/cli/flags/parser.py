"""An argument parser that knows which options were really given, and takes them from YAML or Python too."""

import argparse
import os
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

import yaml

from ... import __version__
from ...errors import OptionError

HELP_FOLDER = Path(__file__).with_name("help")
_UNSET = object()
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


class _Record(argparse.Action):
    """argparse's default action, but a flag that `Parser.collect` has marked adds to its list when it is repeated."""

    collects = False

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        earlier = getattr(namespace, self.dest, None)
        is_repeat = self.collects and isinstance(earlier, list) and earlier is not self.default
        setattr(namespace, self.dest, earlier + values if is_repeat else values)


class _BriefHelp(argparse.Action):
    """Prints a command's page of examples and usual options, or all of its help if that is short."""

    def __call__(self, parser: Any, *_: Any) -> None:
        print(end=self.const.read_text(encoding="utf-8") if self.const.exists() else parser.format_help())
        parser.exit()


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, usage: str | None = None) -> None:
        super().__init__(f"sockeye-graph-{command}", usage, description, allow_abbrev=False, add_help=False)
        brief = HELP_FOLDER / f"{command}.txt"
        self.add_argument("-h", "--help", action=_BriefHelp, nargs=0, const=brief, help="Show the usual options.")
        self.add_argument("--help-all", action="help", dest="help", help="Show all options.")
        self.add_argument("--version", action="version", dest="help", version=f"sockeye-graph {__version__}")
        self.refused: dict[str, str] = {}
        self.register("action", None, _Record)

    def error(self, message: str) -> NoReturn:
        raise OptionError(message)

    @property
    def options(self) -> dict[str, argparse.Action]:
        """The first action for each destination."""
        return {action.dest: action for action in reversed(self._actions) if action.dest != "help"}

    def defaults(self) -> dict[str, Any]:
        return {name: action.default for name, action in self.options.items()}

    def flag(self, name: str) -> str:
        return next(flag for flag in self.options[name].option_strings if flag.startswith("--"))

    def adjust(self, name: str, **attributes: Any) -> None:
        """Changes one of Sockeye's options."""
        vars(self.options[name]).update(attributes)

    def collect(self, *names: str, metavar: str = "PATH") -> None:
        """Makes options take several values, whether they follow one flag or the flag is repeated."""
        for name in names:
            self.adjust(name, nargs="+", type=None, collects=True, metavar=metavar)

    def refuse(self, reason: str, *names: str) -> None:
        """Hides options of Sockeye's that never apply, and rejects them with `reason`."""
        for name in names:
            self.adjust(name, help=argparse.SUPPRESS)
            if self.options[name].default in (None, []):
                self.adjust(name, type=None)  # so that the reason comes before any complaint of a missing file
            self.refused[name] = reason

    def given(self, argv: Sequence[str] | None) -> dict[str, Any]:
        """The options on the command line, without any defaults."""
        for action in self._actions:
            action.required = False  # they may come from --config; see `require`
        parsed = self.parse_args(argv, argparse.Namespace(**dict.fromkeys(self.options, _UNSET)))
        return {name: value for name, value in vars(parsed).items() if value is not _UNSET and name in self.options}

    def settle(
        self, given: Mapping[str, Any], config: Mapping[str, Any], defaults: Mapping[str, Any]
    ) -> tuple[argparse.Namespace, set[str]]:
        """Lays `given` over `config`, and that over `defaults`. Also returns which options were chosen.

        A config file may list every option, as a model's args.yaml does, so only its changes count as chosen.
        """
        chosen = set(given) | {name for name, value in config.items() if value != defaults[name]}
        for name in sorted(chosen.intersection(self.refused)):
            raise OptionError(f"{self.flag(name)} is not supported: {self.refused[name]}")
        return argparse.Namespace(**{**defaults, **config, **given}), chosen

    def parse(self, argv: Sequence[str] | None, *required: str) -> tuple[argparse.Namespace, set[str]]:
        given = self.given(argv)
        args, chosen = self.settle(given, self.read_config(given), self.defaults())
        self.require(args, *required)
        return args, chosen

    def require(self, args: argparse.Namespace, *names: str) -> None:
        if missing := [self.flag(name) for name in names if getattr(args, name) is None]:
            raise OptionError(f"the following arguments are required: {', '.join(missing)}")

    def read_config(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The options in the --config file, if there is one. It may be a pipe, so read it only once."""
        if not (path := given.get("config")):
            return {}
        try:
            return self.convert(read_yaml(Path(path)))
        except OptionError as error:
            raise OptionError(f"{path}: {error}") from None

    def convert(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Checks values from YAML or Python just as their flags would be checked."""
        options, converted = self.options, {}
        for key, value in values.items():
            name = key.replace("-", "_")
            if name not in options:
                hint = "".join(f" (did you mean {match}?)" for match in get_close_matches(name, options, 1))
                raise OptionError(f"unknown option {key}{hint}")
            try:
                converted[name] = _convert(options[name], value)
            except (argparse.ArgumentTypeError, ValueError, TypeError) as error:
                raise OptionError(f"bad value {value!r} for {key}: {error}") from None
        return converted


def read_yaml(path: Path) -> dict[str, Any]:
    """Reads every value as text, since YAML's own types would turn `8:2` into 482 and `off` into false."""
    try:
        values = yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
    except OSError as error:
        raise OptionError(f"cannot be read: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise OptionError(f"not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise OptionError("expected lines of `option: value`")
    return values


def _convert(action: argparse.Action, value: Any) -> Any:
    if value is None or value in ("null", "~", "") or (value == [] and action.nargs == "+"):
        return action.default
    if action.nargs == 0:
        if str(value).lower() not in _BOOLEANS:
            raise ValueError("expected true or false")
        return _BOOLEANS[str(value).lower()]
    if action.nargs in ("+", "*"):
        return [_convert_one(action, item) for item in (value if isinstance(value, list | tuple) else [value])]
    return action.default if value == ["null", "null"] else _convert_one(action, value)


def _convert_one(action: argparse.Action, value: Any) -> Any:
    text = _as_text(value)
    result = action.type(text) if callable(action.type) else text
    if action.choices is not None and result not in action.choices:
        raise ValueError(f"choose from {', '.join(map(str, action.choices))}")
    return result


def _as_text(value: Any) -> str:
    """Spells a value as it would be typed after its flag."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        nested = any(isinstance(item, list | tuple) for item in value)
        return ("," if nested else ":").join(map(_as_text, value))
    if value in ("true", "false"):
        return value.title()
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
