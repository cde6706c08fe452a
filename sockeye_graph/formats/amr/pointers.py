"""The linearised AMR of SPRING and AMRBART, which has a pointer in the place of each variable."""

import re

POINTER = re.compile(r"<(?:pointer:|R)([0-9]+)>")
_DEFINITION = re.compile(rf"\(\s*{POINTER.pattern}")
_LITERAL = re.compile(r"<lit>\s*(.*?)\s*</lit>")
_FRAME = re.compile(r"</?(?:s|AMR)>")


def as_penman(line: str) -> str:
    """Rewrites such a line in PENMAN, and leaves any other as it is.

    >>> as_penman("( <pointer:0> see-01 :ARG0 <pointer:0> :name <lit> New York </lit> )")
    '(pointer-0 / see-01 :ARG0 pointer-0 :name "New York" )'
    """
    if "<" not in line or line.lstrip().startswith("#") or not _DEFINITION.search(line):
        return line
    line = _LITERAL.sub(lambda match: '"' + match[1].replace('"', r"\"") + '"', _FRAME.sub("", line))
    return POINTER.sub(r"pointer-\1", _DEFINITION.sub(r"(pointer-\1 /", line))
