"""Plain statements of facts, for what a model cannot say, and for asking whether a text says it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ..values.forms import MONTHS, USUAL, forms, spelling
from ..values.terms import (
    BOOLEAN,
    DATE,
    YEAR,
    Term,
)
from ..values.units import unit_named


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PREPOSITIONS = _set("of in on at to for from by with as after into under near about during through within against")
_AUXILIARIES = _set("is was are were has have had can does did")
_IRREGULAR = _set("born built made written known held sold found shown drawn sung taught led run spoken won set given")
_STATES = _set("located situated based owned operated used known made named called affiliated associated related")
_STATES |= _set("connected married headquartered led run spoken governed managed served listed included contained")
_STATES |= _set("composed described employed sold found held bordered followed powered maintained licensed")
_ACTIVE = _set("died participated studied graduated appeared worked played lived served competed starred performed")
_ACTIVE |= _set("originated debuted retired resided contributed collaborated belonged fought moved")
_ACTIVE_ALONE = _ACTIVE | _set("wrote won attended joined began")
_VERBS = _set("contains owns follows produces borders includes uses employs knows likes makes sells serves operates")
_VERBS |= _set("supports requires provides offers depicts replaces speaks plays teaches manages leads crosses causes")
_VERBS |= _set("treats holds publishes writes develops precedes succeeds weighs costs eats loves shares covers cites")
_ADJECTIVE = re.compile(
    r"\w+(?:proof|able|ible|ive|ed|ous|less|ful|free|friendly|ic|ant|ent|al|ar)$"
    r"|(?:friendly|free|open|vegan|vegetarian|safe|new|ready|valid|online|alive|extinct|private|equal|next|close)$"
)
_NOUNS = _set("parent student resident president participant opponent component ingredient capital rival variant")
_NOUNS |= _set("descendant ancestor recipient tenant occupant agent client event topic music executive representative")
_ONE_OF_MANY = _set("member instance subclass child student citizen type kind friend participant variant example")
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_KINDS = ("type", "instance of", "is a", "is")
_EVENTS = {"birth": "was born", "death": "died"}
_EVENT = re.compile(r"(birth|death) (date|place|year)|(date|place|year) of (birth|death)")
_PLURALS = {"child": "children", "person": "people", "alma mater": "alma maters", "medium": "media"}
_MONTH, _DAY = f"(?:{'|'.join(MONTHS)})", "[0-9]{1,2}(?:st|nd|rd|th)?"
_IN_A_DAY = re.compile(rf"\bin (?={_MONTH} {_DAY}, [0-9]|{_DAY} (?:of )?{_MONTH}|[0-9]{{4}}-[0-9]{{2}}-)")
_NEEDS_ARTICLE = re.compile(
    r"(?:United (?:States|Kingdom|Nations|Arab)|Netherlands|Philippines|University of|Soviet)\b"
)


def state(subject: Term, predicate: str, objects: Sequence[Term], is_english: bool = True) -> str:
    """One sentence.

    >>> for predicate, value in [("mayor", "Ola"), ("built", "1820"), ("part of", "Norland"), ("open", "false")]:
    ...     print(state(Term("Ur"), predicate, [Term(value)]))
    The mayor of Ur is Ola.
    Ur was built in 1820.
    Ur is part of Norland.
    Ur is not open.
    >>> state(Term("Ur"), "twin town", [Term("Kesby"), Term("Orsk")])
    'The twin towns of Ur are Kesby and Orsk.'
    >>> state(Term("Ur"), "built", [Term("1820-03-15")], is_english=False)
    'Ur — built: 1820-03-15.'
    """
    if is_english:
        text = _english(_named(subject), predicate, objects)
        text = f"T{text[1:]}" if text.startswith("the ") else text
    else:
        values = [forms(term)["full" if term.date else USUAL] for term in objects]
        text = f"{spelling(subject)} — {predicate}: {'; '.join(values)}"
    return text if text.endswith((".", "!", "?")) else f"{text}."


def told_apart(terms: Sequence[Term], in_order: Sequence[int]) -> dict[int, Term]:
    """New labels for all but the first of the resources that share one.

    >>> told_apart([Term("Ola", namesake=1), Term("Ola", namesake=2)], [0, 1])[1].label
    'the second Ola'
    """
    seen: Counter[str] = Counter()
    found = {}
    for node in dict.fromkeys(node for node in in_order if terms[node].namesake):
        name = spelling(terms[node])
        if seen[name]:
            found[node] = Term(
                f"the {_ORDINALS[seen[name] - 1]} {name}" if seen[name] <= len(_ORDINALS) else f"another {name}"
            )
        seen[name] += 1
    return found


def _named(term: Term) -> str:
    text = spelling(term)
    return f"the {text}" if _NEEDS_ARTICLE.match(text) else text


def listed(items: Sequence[str]) -> str:
    if len(items) == 1:
        return items[0]
    if any(", " in item or " and " in item for item in items) and len(items) > 2:
        return f"{'; '.join(items[:-1])}; and {items[-1]}"
    return f"{', '.join(items[:-1])} and {items[-1]}"


def _english(subject: str, predicate: str, objects: Sequence[Term]) -> str:
    if len(objects) == 1 and objects[0].type == BOOLEAN and (text := _boolean(subject, predicate, objects[0])):
        return text
    items = list(map(_named, objects))
    if (unit := objects[0].unit) and all(_is_bare(term) and term.unit == unit for term in objects):
        shorter = re.sub(rf"(?: in | ?\(| ){re.escape(unit)}\)?$", "", predicate)
        predicate, items = shorter or predicate, [f"{item} {unit}" for item in items]
    if predicate in _KINDS and not any(term.amount for term in objects):
        return f"{subject} is {listed([indefinite(item) for item in items])}"
    if verb := _verb(predicate, objects):
        return f"{subject} {verb} {listed(items)}"
    if predicate.split()[0] in _PREPOSITIONS:
        return f"For {subject}, “{predicate}” is {listed(items)}"
    noun = re.sub(r"^(?:has|have) (?:an? |the )?|^the ", "", predicate)
    if len(objects) > 1:
        return f"the {plural_of(noun)} of {subject} are {listed(items)}"
    if _is_plural(noun) and not objects[0].amount and not noun.endswith("headquarters"):
        return f"the {noun} of {subject} include {items[0]}"
    is_count = _is_plural(noun) and objects[0].label.replace(",", "").isdigit() and not unit_named(noun)
    return f"the {'number of ' * is_count}{noun} of {subject} is {items[0]}"


def _is_bare(term: Term) -> bool:
    amount = term.amount
    return bool(amount and not amount.unit)


def with_right_particles(text: str, words: Collection[str]) -> str:
    """A model that writes a placeholder does not know how its word sounds, or that its date has a day.

    >>> with_right_particles("It got a escape hatch and an main part in May 5, 1990.", ["escape", "main"])
    'It got an escape hatch and a main part on May 5, 1990.'
    """
    text = re.sub(r"(?<=[!?])\.(?= |$)", "", _IN_A_DAY.sub("on ", text))
    return re.sub(r"\ban? ([a-z]{3,})\b", lambda found: indefinite(found[1]) if found[1] in words else found[0], text)


def indefinite(noun: str) -> str:
    if re.match(r"(?:an?|the) ", noun, re.IGNORECASE):
        return noun
    return f"{'an' if re.match(r'(?i)(?!uni|us[ae]|eu|one)[aeiou]|hour|hon', noun) else 'a'} {noun}"


def _is_participle(word: str) -> bool:
    return word in _IRREGULAR or len(word) > 3 and word.endswith("ed") and not word.endswith("eed")


def _is_adjective(word: str) -> bool:
    return word not in _NOUNS and bool(_ADJECTIVE.match(word))


def _verb(predicate: str, objects: Sequence[Term]) -> str | None:
    """What stands between the subject and the values, unless the predicate is a noun."""
    words = predicate.split()
    first, last = words[0], words[-1]
    is_time = all(term.type in (DATE, YEAR) for term in objects)
    when = "on" if objects[0].date else "in"
    if event := _EVENT.fullmatch(predicate):
        return f"{_EVENTS[event[1] or event[4]]} {when}"
    if predicate == "starring":
        return "stars"
    if first in _AUXILIARIES:
        is_owned = first in ("has", "have") and len(words) > 1 and last not in _PREPOSITIONS and "its" not in words
        return None if is_owned and not _is_participle(words[1]) else predicate
    if last in _PREPOSITIONS:
        if first in _ACTIVE and last != "by" or first.endswith("s") and not first.endswith(("ss", "us", "is")):
            return predicate
        if _is_participle(first):
            return f"{'is' if first in _STATES else 'was'} {predicate}"
        if len(words) == 1 or first == "part" or first.endswith("ly") or len(words) == 2 and _is_adjective(first):
            return f"is {predicate}"
        return f"is {indefinite(predicate)}" if words[-2] in _ONE_OF_MANY else f"is the {predicate}"
    if len(words) == 1 and (first in _ACTIVE_ALONE or _is_participle(first)):
        if is_time or first in ("born", "died"):
            return f"{'' if first in _ACTIVE_ALONE or first in ('opened', 'closed') else 'was '}{first} {when}"
        return f"is {first}" if first in ("called", "named") else None if _is_bare(objects[0]) else first
    if first in _VERBS or len(words) == 1 and first in _PREPOSITIONS:
        return predicate
    is_place = len(words) > 2 and _is_participle(first) and words[1] in _PREPOSITIONS  # located in time zone
    return (
        f"{'is' if first in _STATES else 'was'} {first} {words[1]} the {' '.join(words[2:]).removeprefix('the ')}"
        if is_place
        else None
    )


def _boolean(subject: str, predicate: str, value: Term) -> str | None:
    is_true, (first, *rest) = value.truth, predicate.split()
    if first in ("is", "was", "can") and rest:
        return f"{subject} {first}{'' if is_true else 'not' if first == 'can' else ' not'} {' '.join(rest)}"
    if first == "has" and rest:
        return f"{subject} {'has' if is_true else 'does not have'} {' '.join(rest)}"
    is_compound = rest and rest[-1] in ("friendly", "free", "only", "accessible", "proof", "compatible", "certified")
    leads = first in _PREPOSITIONS if rest else False
    if is_compound or leads or _is_adjective(first) and (not rest or rest[0] in (*_PREPOSITIONS, "up")):
        return f"{subject} is {'' if is_true else 'not '}{predicate}"
    return f"For {subject}, “{predicate}” is {value.label}"


def _head(noun: str) -> tuple[str, str]:
    """Up to the word that takes a plural, and the rest."""
    match = re.search(rf" (?:{'|'.join(_PREPOSITIONS)}) | \(", noun)
    return (noun[: match.start()], noun[match.start() :]) if match else (noun, "")


def _is_plural(noun: str) -> bool:
    head = _head(noun)[0]
    return (
        head.endswith(("children", "people"))
        or bool(re.search(r"[^suia]s$", head))
        and not head.endswith(("series", "species", "ics"))
    )


def plural_of(noun: str) -> str:
    head, rest = _head(noun)
    if _is_plural(noun) or head.endswith(("series", "species")) or not head[-1:].isalpha():
        return noun
    if irregular := next((word for word in _PLURALS if head.endswith(word)), None):
        return head.removesuffix(irregular) + _PLURALS[irregular] + rest
    if re.search(r"[^aeiou]y$", head):
        return f"{head[:-1]}ies{rest}"
    return f"{head}{'es' if head.endswith(('s', 'x', 'ch', 'sh')) else 's'}{rest}"
