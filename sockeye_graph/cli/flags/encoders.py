"""The flags that encoders declare, and the values that they give."""

from argparse import BooleanOptionalAction, Namespace
from collections import defaultdict
from typing import Any

from ...encoders.config import Option
from ...encoders.registry import GRAPH_ENCODERS, SEQUENCE_ENCODERS, load_plugins
from ...graphs.kinds import View
from .values import at_least, dropout_rate, real_number


def names() -> list[str]:
    load_plugins()
    return [*GRAPH_ENCODERS, *SEQUENCE_ENCODERS]


def view_of(encoder: str) -> View:
    return GRAPH_ENCODERS[encoder].view if encoder in GRAPH_ENCODERS else "sequence"


def options_of(encoder: str) -> list[Option]:
    return list(GRAPH_ENCODERS[encoder].Config.options()) if encoder in GRAPH_ENCODERS else []


def own_flags() -> dict[str, dict[str, Option]]:
    """Maps each flag that is not Sockeye's to the encoders that declare it."""
    flags: dict[str, dict[str, Option]] = defaultdict(dict)
    for encoder in names():
        for option in options_of(encoder):
            if option.help is not None:
                flags[option.name][encoder] = option
    return flags


def add_flags(group: Any) -> None:
    for declared in own_flags().values():
        option = next(iter(declared.values()))
        users = "" if len(declared) == len(GRAPH_ENCODERS) else f"{', '.join(declared)}: "
        text = f"{users}{option.help}".replace("%", "%%")
        if isinstance(option.default, bool):
            on = [encoder for encoder, option in declared.items() if option.default]
            text += f" Default: on for {', '.join(on)}." if on else ""
            group.add_argument(option.flag, action=BooleanOptionalAction, help=text)
            continue
        kinds: dict[type, Any] = {int: at_least(option.lowest), float: real_number()}
        is_shared = all(declaration.default == option.default for declaration in declared.values())
        group.add_argument(
            option.flag,
            type=dropout_rate if option.is_dropout else kinds.get(type(option.default)),
            choices=option.choices,
            default=option.default if is_shared else None,
            metavar=None if option.choices else "N",
            help=text + (" Default: %(default)s." if is_shared else ""),
        )


def values_from(args: Namespace) -> dict[str, Any]:
    """The fields of the chosen encoder's Config, but for those that only the data can tell."""
    values = {"num_layers": args.num_layers[0]}
    for option in options_of(args.encoder):
        value = getattr(args, option.name)
        values[option.field] = option.default if value is None else value[0] if isinstance(value, tuple) else value
    return values
