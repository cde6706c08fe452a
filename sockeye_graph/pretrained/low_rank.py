"""Low-rank training (Hu et al. 2022): each frozen matrix W gains a product BA, of which B starts at zero."""

from collections.abc import Mapping
from typing import Any

DOWN, UP = "_rank_down", "_rank_up"  # after a projection's name, for A and B; part of the model format


def is_low_rank(parameter: str) -> bool:
    return parameter.removesuffix("_weight").endswith((DOWN, UP))


def merged(parameters: Mapping[str, Any], dot: Any) -> dict[str, Any]:
    """Adds BA into each W, so that a search pays nothing for it."""
    result = {name: array for name, array in parameters.items() if not is_low_rank(name)}
    for name in result:
        down, up = (parameters.get(f"{name.removesuffix('_weight')}{end}_weight") for end in (DOWN, UP))
        if down is not None:
            result[name] = result[name] + dot(up, down)
    return result
