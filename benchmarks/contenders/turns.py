"""A contender is a script in an environment of its own. It gets ready, and then works once for each line of input."""

import json
import sys
from collections.abc import Callable


def take_turns(work: Callable[[], object]) -> None:
    """Answers each line with what `work` returns, as JSON."""
    for _ in sys.stdin:
        print(json.dumps(work()), flush=True)
