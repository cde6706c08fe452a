"""The conditions of a wording's sentences, for one thing."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from ...errors import InputError
from ...values.terms import BOOLEAN, parse_amount
from .formatting import Value, as_boolean, rank_of
from .templates import OPERATORS, Condition, key_of
from .things import Attribute

Index = Mapping[str, Sequence[Attribute]]  # a thing's facts, by the keys of their columns


def compare(left: Value | None, sign: str, right: Value | str | None) -> bool:
    """With an empty cell it is false, unless it asks for one. A number and a word are only ever unequal."""
    if right == "":
        return sign == ("==" if left is None else "!=")
    if left is None or right is None:
        return False
    label = right if isinstance(right, str) else right.label
    if left.shape.has_unit and len({unit_of(left.label), unit_of(label)} - {None}) > 1:
        raise InputError(f"a condition compares {left.label} with {label}, and no unit is converted to another")
    other = (
        as_boolean(label) if left.shape.type == BOOLEAN else rank_of(label) if isinstance(right, str) else right.rank
    )
    return OPERATORS[sign](left.rank, other) if type(left.rank) is type(other) else sign == "!="


def unit_of(label: str) -> str | None:
    return amount.unit if (amount := parse_amount(label)) else None


def is_constant(condition: Condition, index: Collection[str], columns: Collection[str]) -> bool:
    key = key_of(condition.right)
    return condition.is_quoted or (key not in index and key not in columns)


def holds(condition: Condition, index: Index, columns: Collection[str], values: Sequence[Value | None]) -> bool:
    """Whether it holds for any of a list's values, or with != for all of them."""
    lefts, rights = (
        [values[entry.place] for entry in index.get(key_of(name), ())] or [None] for name in condition[:3:2]
    )
    others = [condition.right] if is_constant(condition, index, columns) else rights
    outcomes = (compare(left, condition.operator, right) for left in lefts for right in others)
    return all(outcomes) if condition.operator == "!=" else any(outcomes)


def stated_by(when: Sequence[Condition], index: Index, columns: Collection[str]) -> Iterator[Attribute]:
    """A sentence for one value of a column says that fact, in its own words."""
    for comparison in when:
        if (
            comparison.operator == "=="
            and is_constant(comparison, index, columns)
            and len(entries := index.get(key_of(comparison.left), ())) == 1
        ):
            yield entries[0]
