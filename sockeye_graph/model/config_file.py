"""Sockeye's `config` as plain data, so that it can be checked and upgraded without MXNet."""

from typing import Any

import yaml


class Section(dict[str, Any]):
    """One of Sockeye's Config objects. `kind` is the name of its class."""

    kind = ""


def section(kind: str, **values: Any) -> Section:
    made = Section(values)
    made.kind = kind
    return made


class _Loader(yaml.SafeLoader):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Loader.add_multi_constructor("!", lambda loader, kind, node: section(kind, **loader.construct_mapping(node, True)))
_Loader.add_constructor("tag:yaml.org,2002:python/tuple", yaml.SafeLoader.yaml_constructors["tag:yaml.org,2002:seq"])
_Dumper.add_representer(Section, lambda dumper, data: dumper.represent_mapping(f"!{data.kind}", dict(data)))


def parse(content: bytes) -> Section:
    config = yaml.load(content, _Loader)
    if not isinstance(config, Section) or config.kind != "ModelConfig" or "weight_tying_type" not in config:
        raise ValueError("it is no model configuration")
    return config


def to_yaml(config: Section) -> str:
    return yaml.dump(config, Dumper=_Dumper)
