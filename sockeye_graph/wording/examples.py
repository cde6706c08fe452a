"""Learns sentences from the rows whose text is filled. Each is kept to the kinds of row that its examples show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from ..counting import plural
from ..english.lexicon import stem
from ..english.words import word_list
from ..errors import InputError
from ..values.terms import BOOLEAN, CODE, NAME, NUMBER
from .conditions import compare
from .editing import Data
from .formatting import Formatter, Value, branch_of
from .patterns import Cell, Example, Pattern, fits, keys_in, loosely, patterns_of, template_of
from .realizer import Realizer
from .rules import Line, Rules, Style, first_of
from .spotting import choose_styles, words_for
from .survey import Item, Profile, Survey
from .templates import parse, parse_condition, slot_for
from .things import is_gender_column, keys_of

_SIGNS = {(">",): ">", ("<",): "<", ("==",): "==", ("==", ">"): ">=", ("<", "=="): "<=", ("<", ">"): "!="}
_MOST_CODES = 12  # distinct values of a column that a sentence may go by
_MOST_TOLD = 5


class Test(NamedTuple):
    """A condition, on the keys of columns."""

    left: str
    sign: str
    right: str
    is_constant: bool = False


class Lesson(NamedTuple):
    data: Data  # as the file has it
    identity: tuple[Any, ...]
    look: str
    rivals: Sequence[Line]  # the file's sentences that say some of the same facts of its examples


class Lessons(NamedTuple):
    sentences: Sequence[Lesson]
    styles: dict[str, dict[str, Data]]
    unsaid: Sequence[str]  # the keys of the columns that the examples have and do not say
    notes: Sequence[str]


@dataclass(eq=False)
class _Sentence:
    pattern: Pattern
    support: set[int]  # the examples that have it
    places: list[int]
    brackets: list[tuple[int, int]] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    look: str = ""

    @property
    def needed(self) -> set[str]:
        inside = {place for start, end in self.brackets for place in range(start, end)}
        return set(keys_in(tuple(each for place, each in enumerate(self.pattern) if place not in inside)))


def learn(survey: Survey, rules: Rules) -> Lessons:
    return _Learner(survey, rules).lessons()


def unreproduced(survey: Survey, rules: Rules, most: int | None = _MOST_TOLD) -> list[str]:
    realizer, notes = Realizer(rules, survey.settings), []
    for item in survey.examples:
        try:
            text = realizer(item.source).text
        except InputError as error:
            text = error.cause
        if text.rstrip(".") != item.text.rstrip("."):
            notes.append(f"the example {_place(item)} is not reproduced, and becomes: {text:.300}")
    return (
        notes
        if most is None or len(notes) <= most
        else [*notes[:most], f"{len(notes) - most} more examples are not reproduced"]
    )


def _place(item: Item) -> str:
    origin = item.source.origin
    return f"on line {origin.line}" if origin and origin.line else f"in row {origin.id if origin else '?'}"


class _Learner:
    def __init__(self, survey: Survey, rules: Rules) -> None:
        self.survey, self.rules = survey, rules
        self.profiles = dict(survey.profiles) if survey.schema else {NAME: Profile(NAME, NAME), **survey.profiles}
        self.naming = {each.key for each in survey.naming()} if survey.schema else {NAME}
        keys = [key for key in self.profiles if any(key in item.cells for item in survey.examples)]
        self.given = {key: first_of(keys_of(self.profiles[key].words), rules.styles) or Style() for key in keys}
        self.styles = choose_styles(survey.examples, self.profiles, self.given, rules.language)
        self.formatters = {
            key: Formatter(self.profiles[key].words, style, rules.language) for key, style in self.styles.items()
        }
        self.examples = [Example(item, self._texts(item), loosely(item.text)) for item in survey.examples]
        self.sentences = self._with_brackets(self._sentences())
        self.slotted = {key for each in self.sentences for key in keys_in(each.pattern)}

    def _texts(self, item: Item) -> dict[str, str]:
        return {key: words for key, formatter in self.formatters.items() if (words := words_for(item, key, formatter))}

    def _value(self, item: Item, key: str) -> Value | None:
        return self.formatters[key][item.cells[key][0]] if key in item.cells and key in self.formatters else None

    def _holds(self, tests: Sequence[Test], item: Item) -> bool:
        return all(
            compare(self._value(item, left), sign, right if is_constant else self._value(item, right))
            for left, sign, right, is_constant in tests
        )

    def _sentences(self) -> list[_Sentence]:
        """Each once, those that more examples have first."""
        found: list[_Sentence] = []
        for index, example in enumerate(self.examples):
            for place, pattern in enumerate(patterns_of(example, self.examples, self.profiles)):
                same = (each for each in found if index in each.support and keys_in(each.pattern) == keys_in(pattern))
                if known := next(
                    (
                        each
                        for each in same
                        if abs(len(each.pattern) - len(pattern)) <= 4 and _alike(each.pattern, pattern)
                    ),
                    None,
                ):
                    known.places.append(place)
                elif pattern:
                    support = {other for other, each in enumerate(self.examples) if fits(pattern, each)}
                    found.append(_Sentence(pattern, support | {index}, [place]))
        return sorted(found, key=lambda each: -len(each.support))

    def _with_brackets(self, sentences: list[_Sentence]) -> list[_Sentence]:
        """A sentence that is another's without the parts for its empty cells is the same one."""
        kept: list[_Sentence] = []
        for short in sorted(sentences, key=lambda each: -len(each.pattern)):
            for long in kept:
                changes = [
                    each
                    for each in SequenceMatcher(None, long.pattern, short.pattern, autojunk=False).get_opcodes()
                    if each[0] != "equal"
                ]
                filled = {key for index in short.support - long.support for key in self.examples[index].texts}
                parts = [
                    (start, end)
                    for tag, start, end, _, _ in changes
                    if tag == "delete" and set(keys_in(long.pattern[start:end])) - filled
                ]
                overlaps = any(a < d and c < b and (a, b) != (c, d) for a, b in parts for c, d in long.brackets)
                if parts and len(parts) == len(changes) and not overlaps and keys_in(short.pattern):
                    long.brackets = sorted({*long.brackets, *parts})
                    long.support |= short.support
                    break
            else:
                kept.append(short)
        return [each for each in sentences if each in kept]

    def lessons(self) -> Lessons:
        kept: list[_Sentence] = []
        for sentence in self.sentences:
            if self._settle(sentence, kept):
                kept.append(sentence)
        kept.sort(key=lambda each: fmean(each.places))
        tested = {test.left for each in kept for test in each.tests if test.is_constant}
        said = {key for each in kept for key in keys_in(each.pattern)} | tested | self.naming
        unsaid = [
            key
            for key in self.styles
            if key not in said | self.slotted and not is_gender_column(self.profiles[key].words)
        ]
        styles = {
            key: changed
            for key, style in self.styles.items()
            if key in said
            and key in self.survey.profiles
            and (
                changed := {
                    name: value for name, value in style._asdict().items() if value != getattr(self.given[key], name)
                }
            )
        }
        return Lessons(
            list(map(self._lesson, kept)), styles, unsaid if self.survey.schema else [], list(self._gaps(kept))
        )

    def _settle(self, sentence: _Sentence, earlier: Sequence[_Sentence]) -> bool:
        """Finds its conditions. False if it is one example's own way to say what another sentence says."""
        own = [self.examples[index].item for index in sorted(sentence.support)]
        strange = self._strange_words(sentence.pattern)
        sentence.tests = list(self._guards(sentence, own, strange))
        others = [
            each.item
            for index, each in enumerate(self.examples)
            if index not in sentence.support and each.texts.keys() >= sentence.needed
        ]
        is_explained = any(test.is_constant for test in sentence.tests)
        if against := [item for item in others if self._holds(sentence.tests, item)]:
            test = next(
                (each for each in self._tests(sentence, own) if not any(self._holds([each], item) for item in against)),
                None,
            )
            facts = set(keys_in(sentence.pattern)) - self.naming
            if test:
                sentence.tests.append(test)
                sentence.look, is_explained = (
                    f"its condition is inferred from {plural(len(own) + len(against), 'example')}",
                    test.is_constant,
                )
            elif (
                strange
                or not facts
                or any(
                    facts.intersection(keys_in(each.pattern)) and any(self._applies(each, item) for item in own)
                    for each in earlier
                )
            ):
                return False
        if strange and not is_explained and (len(own) < 2 or len(self.examples) == 1):
            sentence.look = f"{', '.join(strange[:3])} may be a fact, and is in no cell"
        return True

    def _applies(self, sentence: _Sentence, item: Item) -> bool:
        return item.cells.keys() >= sentence.needed and self._holds(sentence.tests, item)

    def _strange_words(self, pattern: Pattern) -> list[str]:
        """Names and numbers that neither a cell nor a header has."""
        known = {
            word
            for each in self.profiles.values()
            for word in re.findall(r"\w+", f"{each.words} {each.header}".lower())
        }
        words = [
            (place, each) for place, each in enumerate(pattern) if isinstance(each, str) and each.lower() not in known
        ]
        return [word for place, word in words if word.isdecimal() or place and len(word) > 1 and word[0].isupper()]

    def _relation(self, left: str, right: str, items: Sequence[Item]) -> Test | None:
        signs = {sign for item in items for sign in ("<", "==", ">") if self._holds([Test(left, sign, right)], item)}
        return Test(left, _SIGNS[key], right) if (key := tuple(sorted(signs))) in _SIGNS else None

    def _pairs(self, sentence: _Sentence) -> Iterator[tuple[str, str]]:
        keys = set(keys_in(sentence.pattern)) if keys_in(sentence.pattern) else self.slotted
        return combinations(
            [
                key
                for key, each in self.profiles.items()
                if key in self.styles
                and each.type == NUMBER
                and (key in keys or _is_a_side(each) and any(_is_a_side(self.profiles[other]) for other in keys))
            ],
            2,
        )

    def _constant(self, key: str, items: Sequence[Item]) -> Test | None:
        labels = {branch_of(value.label) if (value := self._value(item, key)) else "" for item in items}
        first = self._value(items[0], key)
        return (
            Test(key, "==", first.label if first and first.shape.type != BOOLEAN else labels.pop(), True)
            if len(labels) == 1
            else None
        )

    def _guards(self, sentence: _Sentence, own: Sequence[Item], strange: Sequence[str]) -> Iterator[Test]:
        """One example with "beat" says nothing about a draw, nor one with "is waterproof" about a lamp that is not."""
        for left, right in self._pairs(sentence):
            test = (
                self._relation(left, right, own)
                if _are_rivals(self.profiles[left], self.profiles[right])
                and {left, right} & set(keys_in(sentence.pattern))
                else None
            )
            if test and not all(
                self._holds([test], item) for item in self.survey.items if {left, right} <= item.cells.keys()
            ):
                yield test
        stems = {
            stem(each)
            for each in sentence.pattern
            if isinstance(each, str) and each.lower() not in word_list("function words")
        }
        for key in (key for key in self.styles if key not in self.slotted):
            profile, test = self.profiles[key], self._constant(key, own)
            is_said = profile.type == BOOLEAN and not stems.isdisjoint(map(stem, profile.words.split()))
            is_spelled = profile.type == CODE and test and any(_abbreviates(test.right, word) for word in strange)
            if test and test.right and (is_said or is_spelled):
                yield test

    def _tests(self, sentence: _Sentence, own: Sequence[Item]) -> Iterator[Test]:
        """All that hold for its examples, those that are least likely to do so by chance first."""
        pairs = sorted(self._pairs(sentence), key=lambda pair: not _are_rivals(*map(self.profiles.__getitem__, pair)))
        relations = [test for pair in pairs if (test := self._relation(*pair, own))]
        yield from (test for test in relations if _are_rivals(self.profiles[test.left], self.profiles[test.right]))
        sizes = {key: len({term.label for term in self.profiles[key].terms}) for key in self.styles}
        for key in sorted(sizes, key=sizes.__getitem__):
            test, is_coded = (
                self._constant(key, own),
                sizes[key] <= _MOST_CODES
                and 2 * sizes[key] <= len(self.profiles[key].terms)
                or self.profiles[key].type == BOOLEAN,
            )
            if test and (not test.right or test.right == "0" or key not in self.slotted and is_coded):
                yield test
        for key in (key for key in sentence.needed if self.profiles[key].type == NUMBER):
            if all(self._holds([Test(key, "!=", "0", True)], item) for item in own):
                yield Test(key, "!=", "0", True)

    def _text_of(self, test: Test) -> str:
        left, right = (
            slot_for(self.profiles[key].header)[1:-1] if key in self.profiles else "" for key in (test.left, test.right)
        )
        is_plain = re.fullmatch(r"yes|no|[0-9.]+", test.right)
        constant = test.right if is_plain else f'"{test.right}"'
        return f"{left} {test.sign} {constant if test.is_constant else right}"

    def _lesson(self, sentence: _Sentence) -> Lesson:
        pieces: list[Any] = list(sentence.pattern)
        for start, end in reversed(sentence.brackets):
            pieces[start:end] = [True, *pieces[start:end], False]
        text = template_of(pieces, self.profiles, self.rules.is_english, bool(self.naming) and self.rules.name != ())
        when = list(map(self._text_of, sentence.tests))
        data: Data = {"when": when if len(when) > 1 else when[0], "say": text} if when else text
        return Lesson(data, (parse(text), tuple(map(parse_condition, when))), sentence.look, self._rivals(sentence))

    def _rivals(self, sentence: _Sentence) -> list[Line]:
        keys, realizer = (
            set(keys_in(sentence.pattern)) | {each.left for each in sentence.tests if each.is_constant},
            Realizer(self.rules, self.survey.settings),
        )
        found = []
        for index in sorted(sentence.support) if self.rules.sentences else ():
            statements = realizer(self.examples[index].item.source).plan.layout.statements
            found += [
                each.line
                for each in statements
                if each.line in self.rules.sentences and not keys.isdisjoint(each.entry.keys)
            ]
        return found

    def _gaps(self, sentences: Sequence[_Sentence]) -> Iterator[str]:
        """The kinds of row for which some of what the examples say has no sentence."""
        kinds: Counter[str] = Counter()
        unseen = [
            each.header
            for key, each in self.survey.profiles.items()
            if key not in self.styles and each.count and each.is_fact
        ]
        if self.survey.schema and (unseen := [name for name in unseen if self.rules.skip.isdisjoint(keys_of(name))]):
            yield f"no example has a value for {', '.join(unseen):.200}, so plain phrases say those"
        for item in self.survey.items:
            fitting = [each for each in sentences if self._applies(each, item)]
            said = {
                key for each in fitting for key in (*keys_in(each.pattern), *(test.left for test in each.tests))
            } | self.naming
            for each in (each for each in sentences if each not in fitting):
                if item.cells.keys() & {*keys_in(each.pattern), *(test.left for test in each.tests)} - said:
                    kinds[self._kind(each, item)] += 1
                    break
        for kind, count in kinds.most_common(_MOST_TOLD):
            rows = f"{count} of {plural(len(self.survey.items), 'row')}"
            yield f"no example has {kind}; such rows ({rows}) get plain phrases"

    def _kind(self, sentence: _Sentence, item: Item) -> str:
        if empty := sorted(sentence.needed - item.cells.keys()):
            return f"an empty {self.profiles[empty[0]].header}"
        failed = next(test for test in sentence.tests if not self._holds([test], item))
        own = (
            self._constant(failed.left, [item])
            if failed.is_constant
            else self._relation(failed.left, failed.right, [item])
        )
        return self._text_of(own) if own else f"such values of {self.profiles[failed.left].header}"


def _alike(one: Pattern, other: Pattern) -> bool:
    first, second = (
        loosely("".join("x" if isinstance(each, Cell) else each for each in pattern)) for pattern in (one, other)
    )
    return first == second


def _is_a_side(profile: Profile) -> bool:
    return any(word in word_list("rivals") for word in profile.words.lower().split())


def _are_rivals(one: Profile, other: Profile) -> bool:
    """As `home score` and `away score` are, whose order a verb such as "beat" states."""
    differing = set(one.words.lower().split()) ^ set(other.words.lower().split())
    return len(differing) == 2 and differing <= word_list("rivals")


def _abbreviates(code: str, word: str) -> bool:
    return code[0].lower() == word[0].lower() and bool(re.search(".*".join(map(re.escape, code.lower())), word.lower()))
