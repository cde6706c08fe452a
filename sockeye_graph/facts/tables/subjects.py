"""Which column names a table's rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...values.terms import CODE, DATE, NAME, PROSE
from ...values.words import word_list
from .columns import Column

_DISTINCT = 0.8  # of the values of a column that names its rows
_FILLED = 0.95  # a column with gaps would make errors of those rows


class Candidate(NamedTuple):
    column: Column
    values: Sequence[str]  # of the sample, without the missing ones
    rows: int  # of the sample

    @property
    def words(self) -> str:
        return self.column.header.words.lower()

    def ends_in(self, kind: str) -> bool:
        return self.words.rpartition(" ")[2] in word_list(kind)

    @property
    def is_distinct(self) -> bool:
        return (
            bool(self.values)
            and len(set(self.values)) >= _DISTINCT * len(self.values)
            and len(self.values) >= _FILLED * self.rows
        )

    @property
    def holds_jobs(self) -> bool:
        endings = (value.lower().replace(".", "").split()[-2:] for value in self.values)
        return 2 * sum(not word_list("jobs").isdisjoint(ending) for ending in endings) > len(self.values)


def subject_of(candidates: Mapping[int, Candidate]) -> tuple[int, ...]:
    """The places of the columns that name the rows: one, or a first and a last name. Events have none."""
    by_words = {candidate.words: place for place, candidate in reversed(list(candidates.items()))}

    def called(kind: str) -> list[int]:
        return sorted(by_words[words] for words in word_list(kind) & by_words.keys())[:1]

    if called("names"):
        return tuple(called("names"))
    if called("first names") and called("last names"):
        return *called("first names"), *called("last names")
    columns = list(candidates.values())
    naming = [place for index, place in enumerate(candidates) if _has_names(columns, index)]
    has_people = any(words.removesuffix(" name") in word_list("persons") for words in by_words)
    if "title" in by_words and not has_people and not candidates[by_words["title"]].holds_jobs:
        return (by_words["title"],)
    codes = [place for place in list(candidates)[:1] if _has_naming_codes(candidates[place])]
    naming = [place for place in naming if candidates[place].words != "title"]
    if naming and any(map(candidates[naming[0]].ends_in, ("places", "attributes"))):  # "Hanoi" before "Terra Lamp"
        naming.sort(key=lambda place: not candidates[place].ends_in("things"))
    return tuple([*naming, *codes][:1])


def _has_names(columns: Sequence[Candidate], index: int) -> bool:
    """The first column needs only to be of distinct words. A later one must not look like a fact about the row."""
    candidate, before = columns[index], [other.column.type for other in columns[:index]]
    sides = [neighbour for neighbour in columns if not word_list("sides").isdisjoint(neighbour.words.split())]
    if not candidate.is_distinct or (len(sides) > 1 and candidate in sides):  # as the home team is one side of a match
        return False
    if candidate.words.endswith(" name") or (not before and candidate.column.type == NAME):
        return True
    if (
        candidate.column.type not in (NAME, PROSE if not before else NAME)
        or candidate.ends_in("attributes")
        or candidate.holds_jobs
    ):
        return False
    is_capitalised = 2 * sum(not value.islower() for value in candidate.values) > len(candidate.values)
    return is_capitalised and not (candidate.ends_in("places") and not {NAME, DATE}.isdisjoint(before))


def _has_naming_codes(first: Candidate) -> bool:
    """Such as flights, genes or shares, whose codes are their names."""
    has_letters = all(any(map(str.isalpha, value)) and "/" not in value for value in first.values)
    return first.column.type == CODE and first.is_distinct and has_letters and not first.ends_in("ids")
