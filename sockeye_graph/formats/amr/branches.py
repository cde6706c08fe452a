"""One entry's PENMAN as a flat list of branches, read by penman."""

import logging
import re
import sys
import threading
from collections.abc import Iterator
from typing import Any

import penman

from ...errors import InputError
from .entries import Entry

# penman warns of what is an error here; without a handler, Python would print that warning too.
logging.getLogger("penman").addHandler(logging.NullHandler())


# A role; the variable that it defines, if any; a concept, constant or variable; the tokens that this is aligned to;
# and how many nodes end with it.
Branch = tuple[str, str, str, list[int], int]

_INDEX = re.compile(r"[0-9]{1,9}")
_RECURSION_LIMIT = threading.Lock()


def parsed_branches(entry: Entry) -> list[Branch]:
    with _RECURSION_LIMIT:
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(usual_limit + 2 * entry.deepest)  # penman recurses twice for each level
        try:
            tree = next(penman.iterparse(entry.code)).node
        except penman.DecodeError as error:
            line = entry.numbers[(error.lineno or 1) - 1]
            excerpt = (error.text or "")[error.offset :][:30]
            raise InputError(f"not valid PENMAN at {excerpt!r} ({error.message})", entry.origin(line)) from None
        finally:
            sys.setrecursionlimit(usual_limit)
    return list(_flattened(tree, entry))


def _flattened(tree: Any, entry: Entry) -> Iterator[Branch]:
    stack = [("", tree, 0)]
    while stack:
        role, target, closed = stack.pop()
        role, variable = role.partition("~")[0], ""
        if target is None:
            raise entry.error_at(f"the role {role} has no value", rf"{re.escape(role)}\s*[):]")
        if isinstance(target, tuple):
            variable, branches = target
            if not branches or branches[0][0] != "/" or branches[0][1] is None:
                pattern = rf"\(\s*{re.escape(variable or '')}\s*/?\s*(?:[):]|$)"
                raise entry.error_at(f"the node {variable or '()'} has no concept", pattern)
            target, closed = branches[0][1], closed + 1
            for child_role, child in reversed(branches[1:]):  # the last one closes this node
                stack.append((child_role, child, closed))
                closed = 0
        if "~" in target and target[-1] != '"':
            label, _, alignment = target.rpartition("~")
            yield role, variable, label, list(map(int, _INDEX.findall(alignment))), closed
        else:
            yield role, variable, target, [], closed
