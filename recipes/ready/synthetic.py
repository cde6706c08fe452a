"""Synthetic pairs for what the open corpora lack: several facts at once, lists, booleans, types, units and pronouns."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from sockeye_graph.facts.english.grammar import indefinite, listed, plural
from sockeye_graph.values.forms import spelling
from sockeye_graph.values.terms import Term

_SYLLABLES = "al an ar bel bor ca dal den el fen gar hal is ka kes lin ma mor nor o pel ra ren sa tar ti u vel wick zo"
_WORDS = (
    "Silver Winter Glass Hollow Northern Quiet Red Last Open Golden River Garden Light Road Song Harbour Union Star"
)
_ENDINGS = {
    "company": ["Works", "Group", "Ltd", "Press", "Records", ""],
    "school": ["University", "College", "Institute"],
    "team": ["United", "FC", "Rovers"],
    "building": ["Hall", "Tower", "Park", "Arena", "House"],
    "region": ["County", "Valley", "Province", ""],
}
_COUNTRIES = "France,Japan,Brazil,Kenya,Canada,Poland,India,Norway,Chile,United States,United Kingdom,New Zealand"


class Row(NamedTuple):
    names: list[str]
    values: str
    phrases: list[str]  # an empty one stands for the predicate as a noun


class Clause(NamedTuple):
    words: str  # a verb phrase, or "NOUN is VALUE"
    is_noun: bool


def read_phrases() -> dict[str, tuple[list[str], list[Row]]]:
    kinds: dict[str, tuple[list[str], list[Row]]] = {}
    for line in Path(__file__).with_name("phrases.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.match(r"\[(\w+)\] (.*)", line):
            rows: list[Row] = []
            kinds[heading[1]] = heading[2].split(", "), rows
        elif line and line[0] != "#":
            names, values, phrases = map(str.strip, line.split("|"))
            rows.append(Row(names.split(", "), values, list(map(str.strip, phrases.split(";")))))
    return kinds


class Generator:
    def __init__(self, nouns: Sequence[str], titles: Sequence[str], seed: int) -> None:
        """`nouns` are more predicates, so that the model learns to say one that it has never met."""
        self.kinds, self.nouns, self.titles, self.random = read_phrases(), nouns, titles, Random(seed)

    def pairs(self, count: int) -> Iterator[dict[str, Any]]:
        weights = [len(rows) ** 0.8 for _, rows in self.kinds.values()]
        for kind in self.random.choices(list(self.kinds), weights, k=count):
            yield self._pair(kind)

    def _word(self) -> str:
        return "".join(self.random.choices(_SYLLABLES.split(), k=self.random.randint(2, 3))).title()

    def _value(self, sort: str) -> str:
        random, number = self.random, self.random.randint
        if sort[0] == "=":
            return random.choice(sort[1:].split(","))
        if sort[0] == "#":
            amount, unit = random.choice([number(2, 900), number(10, 9000) / 10]), random.choice(sort[1:].split(","))
            return random.choice([f"{amount} {unit}", f"{amount} ({unit})"])
        if sort in _ENDINGS:
            return f"{self._word()} {random.choice(_ENDINGS[sort])}".strip()
        title = random.choice([random.choice(self.titles), " ".join(random.sample(_WORDS.split(), 2))])
        return {
            "person": f"{self._word()} {self._word()}",
            "town": random.choice([self._word(), self._word(), f"{self._word()}, {self._word()}"]),
            "country": random.choice(_COUNTRIES.split(",")),
            "language": random.choice(["English", "Spanish", "Swahili", "Dutch", "Korean"]),
            "date": f"{number(1750, 2025)}-{number(1, 12):02}-{number(1, 28):02}",
            "year": str(number(1750, 2025)),
            "small": str(number(2, 95)),
            "count": str(number(100, 10 ** number(3, 7))),
            "decimal": str(number(10, 50) / 10),
            "money": random.choice(
                [f"${number(2, 900)}.{number(0, 99):02}", f"€{number(5, 9999)}", str(number(9, 10**8))]
            ),
            "code": random.choice([f"{self._word()[:2].upper()}-{number(1, 999)}", str(number(100, 99999))]),
            "address": f"www.{self._word().lower()}.example",
        }.get(sort, title)

    def _fact(self, subject: str, row: Row) -> tuple[list[list[str]], Clause]:
        random, predicate, sort = self.random, self.random.choice(row.names), row.values.rstrip("+")
        if sort == "?":
            value = random.choice(["true", "false", "yes", "no"])
            return [[subject, predicate, value]], Clause(row.phrases[value in ("false", "no")], False)
        count = random.choice([1, 1, 1, 2, 3]) if row.values.endswith("+") else 1
        values, phrase = list(dict.fromkeys(self._value(sort) for _ in range(count))), random.choice(row.phrases)
        if sort[0] == "#" and random.random() < 0.3:  # a bare number gets no unit
            values, phrase = [values[0].split()[0]], "has A_PREDICATE of {}"
        said = [_said(value.lower() if sort[0] == "=" and "{a}" in phrase else value) for value in values]
        triples = [[subject, predicate, value] for value in values]
        if not phrase:
            noun = f"{plural(predicate)} are" if len(values) > 1 else f"{predicate} is"
            return triples, Clause(f"{noun} {listed(said)}", True)
        phrase = phrase.replace("A_PREDICATE", indefinite(predicate)).replace("PREDICATE", predicate)
        return triples, Clause(
            phrase.replace("{}", listed(said)).replace("{a}", listed([*map(indefinite, said)])), False
        )

    def _pair(self, kind: str) -> dict[str, Any]:
        random, (words, rows) = self.random, self.kinds[kind]
        subject, most = self._value(kind), random.choice([1, 2, 2, 3, 3, 3, 4])
        triples: list[list[str]] = []
        clauses: list[Clause] = []
        if random.random() < 0.15:
            triples.append([subject, random.choice(["type", "category", "instance of"]), word := random.choice(words)])
            clauses.append(Clause(f"is {indefinite(word)}", False))
        first = random.randrange(len(rows))
        chosen = [rows[first], *random.sample(rows, 3)]
        if kind == "person" and random.random() < 0.3:  # where and when make one phrase
            chosen[:2] = random.sample(rows[:2], 2)
        for row in dict.fromkeys(map(rows.index, chosen)):
            own = rows[row]
            if random.random() < 0.2:
                sort = random.choice(["title", "person", "count", "date", "town", "#km,kg,days"])
                own = Row(
                    [random.choice(self.nouns)], sort, ["", "has A_PREDICATE of {}"][: 1 + (sort in "count#km,kg,days")]
                )
            facts, clause = self._fact(subject, own)
            if (triples and len(triples) + len(facts) > most) or any(facts[0][1] == triple[1] for triple in triples):
                continue
            triples += facts
            clauses.append(clause)
            if (
                len(triples) + 1 == most
                and len(facts) == 1
                and own.values in self.kinds
                and clause.words.endswith(facts[0][2])
            ):
                more, below = self._fact(facts[0][2], random.choice(self.kinds[own.values][1]))
                link = "whose" if below.is_noun else "who" if own.values == "person" else "which"
                clauses[-1] = clause._replace(words=f"{clause.words}, {link} {below.words}")
                triples += more
                break
        return {
            "triples": [list(map('"{}"'.format, each)) for each in triples],
            "text": self._text(subject, kind, clauses),
        }

    def _text(self, subject: str, kind: str, clauses: list[Clause]) -> str:
        """A person gets no pronoun, as no gender is given."""
        name, (first, *rest) = _said(subject), clauses
        if first.is_noun:
            noun, verb, value = re.split(" (is|are) ", first.words, maxsplit=1)
            text = self.random.choice([f"the {noun} of {name} {verb} {value}", f"{name}'s {first.words}"])
        else:
            text = f"{name} {first.words}"
        joinable, count = not first.is_noun, 1
        for index, clause in enumerate(rest):
            is_last_verb = index + 1 == len(rest) or rest[index + 1].is_noun
            born = re.match(r"was born (.*)", clause.words)
            if born and re.search(r"was born [^.]*$", text) and count == 1:
                text += f" {born[1]}"
            elif joinable and not clause.is_noun and (kind == "person" or count < 2):
                text += f"{' and' if is_last_verb or kind != 'person' else ','} {clause.words}"
                count += 1
            elif clause.is_noun and kind != "person" and count < 2:
                text, joinable, count = f"{text}, and its {clause.words}", False, 2
            else:
                start = (
                    (f"{name}'s" if clause.is_noun else name) if kind == "person" else "Its" if clause.is_noun else "It"
                )
                text, joinable, count = f"{text}. {start} {clause.words}", not clause.is_noun, 1
        return f"{text[0].upper() if text.startswith('the ') else text[0]}{text[1:]}."


def _said(value: str) -> str:
    return f"the {value}" if value.startswith("United") else spelling(Term(value))
