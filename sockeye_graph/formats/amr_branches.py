"""One entry's PENMAN as a flat list of branches.

An ordinary graph is read by one regular expression, five times as fast as by penman. Anything else goes to penman,
which decides what is valid and says why not.
"""

import logging
import re
import sys
import threading
from collections.abc import Iterator
from typing import Any

import penman

from ..errors import InputError
from .amr_entries import Entry

# penman warns of what is an error here; without a handler, Python would print that warning too.
logging.getLogger("penman").addHandler(logging.NullHandler())

# A role; the variable that it defines, if any; a concept, constant or variable; its aligned tokens, such as "3,4";
# and what follows, of which only the closing brackets count.
Branch = tuple[str, str, str, str, str]

_SYMBOL = r'[^\s"()/:~#][^\s"()/:~]*'
_BRANCH = re.compile(
    rf"""(?: (:[^\s"()/:~]*) (?:~e\.[0-9]+(?:,[0-9]+)*)? \s+ )?
    (?: \( \s* ({_SYMBOL}) \s* / \s* )?
    ({_SYMBOL} | "[^"\\\n]*") (?: ~e\.([0-9]{{1,9}}(?:,[0-9]{{1,9}})*) )?
    ([\s)]+) | .+""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)
_INDEX = re.compile(r"[0-9]{1,9}")
_RECURSION_LIMIT = threading.Lock()


def ordinary_branches(entry: Entry) -> list[Branch] | None:
    branches = _BRANCH.findall("\n".join(entry.code))
    roles = [branch[0] for branch in branches]
    return branches if branches[0][1] and not roles[0] and roles.count("") == 1 else None


def parsed_branches(entry: Entry) -> list[Branch]:
    with _RECURSION_LIMIT:
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(usual_limit + 2 * entry.deepest)  # penman recurses twice for each level
        try:
            tree = next(penman.iterparse(entry.code)).node
        except penman.DecodeError as error:
            line = entry.numbers[(error.lineno or 1) - 1]
            found = (error.text or "")[error.offset :][:30]
            raise InputError(f"not valid PENMAN at {found!r} ({error.message})", entry.origin(line)) from None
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
        label, _, alignment = target.rpartition("~") if target[-1] != '"' and "~" in target else (target, "", "")
        yield role, variable, label, ",".join(_INDEX.findall(alignment)), ")" * closed
