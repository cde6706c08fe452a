"""Progress bars. They show on a terminal, and only where this package's INFO messages are wanted."""

import logging
from typing import Any


def progress_bar(description: str, unit: str, is_wanted: bool = True, **settings: Any) -> Any:
    from tqdm import tqdm  # here, so that --help does not wait for it

    logger = logging.getLogger("sockeye_graph")
    wanted = (
        is_wanted
        and logger.isEnabledFor(logging.INFO)
        and all(handler.level <= logging.INFO for handler in logger.handlers)
    )
    return tqdm(desc=description, unit=f" {unit}", leave=False, delay=0.5, disable=None if wanted else True, **settings)
