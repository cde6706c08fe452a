"""The plain frame for a fact, from the grammar of its header alone. It is dull, and never guesses at meaning."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...values.headers import read_header
from ...values.terms import BOOLEAN, DATE, NUMBER, PROSE, YEAR
from ...values.words import word_list, word_table
from ..english.grammar import indefinite, is_participle, is_plural, plural, singular, split_noun
from .templates import escaped

COUNT, MEASURE = "count", "measure"  # beside the types of values: a whole number with no unit, and one with a unit

CRYPTIC, EITHER_WAY = "the header is cryptic", "the verb could point either way"

_ONSET = re.compile(r"(?:s?[cp][lr]|s?[ckpt]h?r?|[bfg][lr]|[dw]r|[cprw]h|shr|s[lmnqw]|[dt]w|[gk]n|ps|[b-z])?[aeiouy]")


class Frame(NamedTuple):
    text: str
    look: str = ""


def spelled_out(words: str) -> str:
    """
    >>> [spelled_out(words) for words in ("min age", "temp max", "# of rooms", "qty.", "num pages")]
    ['minimum age', 'maximum temperature', 'number of rooms', 'quantity', 'number of pages']
    """
    short = word_table("abbreviations")
    words = re.sub(
        r"^(?:#|no\.?|nr\.?|n|num) (?:of )?(?=\w+s\b)", "number of ", re.sub(r"(?<=\w{2})\.(?=\w{2})", " ", words)
    )
    parts = [min(short[word.rstrip(".")]) if word.rstrip(".") in short else word for word in words.split()]
    if len(parts) > 1 and parts[-1] in word_list("bounds") and parts[-2] not in word_list("prepositions"):
        parts = [parts[-1], *parts[:-1]]
    is_bounded = parts[:1] and parts[0] in word_list("bounds")
    return " ".join("temperature" if word == "temp" and is_bounded else word for word in parts)


def is_cryptic(words: str) -> bool:
    """As far as that shows without a dictionary: by words that are very short, or start as no English word does."""
    parts = re.findall(r"[^\W\d_]+", re.sub(r"\b[0-9]+(?:st|nd|rd|th)\b|'s\b", "", words))
    is_acronym = [word.isupper() and len(word) > (3 if word == words else 1) for word in parts]
    spelled = [word.lower() for word, skips in zip(parts, is_acronym, strict=True) if word.isascii() and not skips]
    is_odd = (len(word) <= 3 or not _ONSET.match(word) for word in spelled if word not in word_list("short words"))
    return any(is_odd) or not parts or words.lower() in word_list("function words")


@lru_cache(maxsize=4096)
def frame(
    words: str, type: str, is_list: bool = False, is_named: bool = True, branch: str = "", header: str = ""
) -> Frame:
    """For English. Where the words are no noun, the frame quotes them, or the `header` as it is written.

    >>> [frame(*each).text for each in [("mayor", "name"), ("founded by", "name"), ("built", "year"), ("rooms", COUNT)]]
    ['{its} mayor is {}', 'was founded by {}', 'was built {on}', 'has {} {room|rooms}']
    >>> frame("acquired", "name").text, frame("wheat", "number").text, frame("in stock", "boolean", branch="no").text
    ('{its} value for “acquired” is {}', '{its} figure for wheat is {}', 'is not in stock')
    """
    plain, quoting = spelled_out(words), value_for(header or words, is_list)
    if is_cryptic(plain):
        return Frame(quoting, CRYPTIC)
    text = escaped(plain).replace("|", "/")
    if type == BOOLEAN:
        return Frame((is_named and _boolean(text, branch == "yes")) or quoting)
    if is_named and (verb := _verb(text, type)):
        return Frame(verb)
    noun = re.sub(r"^(?:has|have) (?:an? |the )?|^the ", "", text)
    if not _is_noun(noun):
        is_verb = type not in (NUMBER, COUNT, MEASURE, DATE, YEAR) and _is_verb(noun.split()[0])
        return Frame(quoting, EITHER_WAY if is_verb else "")
    return _of_noun(noun, type, is_list, is_named, header, quoting)


def _of_noun(noun: str, type: str, is_list: bool, is_named: bool, header: str, quoting: str) -> Frame:
    if type == PROSE and not is_list:
        return Frame(f"{{its}} {noun} {'are' if is_plural(noun) else 'is'} “{{}}”")
    if (type in (NUMBER, COUNT) and not is_quantity(noun)) or (type == MEASURE and is_plural(noun)):
        return Frame(_counted(noun, is_named) if type == COUNT and _is_counted(noun) else _figure_for(noun, header))
    if is_plural(noun):
        return Frame(f"{{its}} {noun} include {{}}" if is_list or len(noun) > 5 else quoting)
    return Frame(
        f"{{its}} {{{noun}|{plural(noun)}}} {{is|are}} {{}}"
        if is_list and "{" not in noun
        else f"{{its}} {noun} is {{}}"
    )


def foreign_frame(words: str) -> Frame:
    return Frame(f"{{name}} — {escaped(words)}: {{}}")


def value_for(words: str, is_list: bool = False) -> str:
    noun, verb = ("{value|values}", "{is|are}") if is_list else ("value", "is")
    return f"{{its}} {noun} for “{escaped(words)}” {verb} {{}}"


def is_quantity(noun: str) -> bool:
    head = split_noun(noun)[1].lower()
    return (head in word_list("quantities") and (head not in ("high", "low") or noun != head)) or head.endswith("ity")


def _is_counted(noun: str) -> bool:
    words = noun.split()
    is_plain = (
        all(map(str.isalpha, words))
        and word_list("prepositions").isdisjoint(words)
        and words[0] not in word_list("bounds")
    )
    return is_plural(noun) and len(noun) > 4 and is_plain and word_list("measures").isdisjoint(words)


def _counted(noun: str, is_named: bool) -> str:
    is_had = is_named and not is_participle(noun.split()[-1])
    return f"has {{}} {{{singular(noun)}|{noun}}}" if is_had else f"{{its}} number of {noun} is {{}}"


def _figure_for(noun: str, header: str) -> str:
    """A header with capitals may be a name, and keeps them."""
    return f"{{its}} figure for {escaped(header) if header.lower() == noun else noun} is {{}}"


def _is_verb(word: str) -> bool:
    return is_participle(word) or any(
        word in word_list(kind) for kind in ("other verbs", "present verbs", "auxiliaries")
    )


def _is_noun(text: str) -> bool:
    words = text.split()
    first, last = words[0], words[-1]
    if last.isdecimal() or not word_list("auxiliaries").isdisjoint(words):
        return False
    if first in word_list("prepositions") | word_list("auxiliaries") | word_list("question words") or last in word_list(
        "prepositions"
    ) | word_list("adjectives"):
        return False
    if len(words) > 1 and is_participle(first) and words[1] not in word_list("function words"):  # "listed price"
        return not _is_verb(last)
    is_done = len(words) > 1 and is_participle(last) and not _is_verb(first)  # "language used"
    return any(map(str.isalpha, text)) and (
        is_done or not (_is_verb(first) or _is_verb(last) or (last.endswith("ly") and len(last) > 8))
    )


def _verb(text: str, type: str) -> str | None:
    """The phrase of a header that says which way it points, by a preposition or as a verb in the present."""
    words = text.split()
    adverb = words.pop(0) + " " if len(words) > 1 and words[0] in word_list("adverbs") else ""
    first, last = words[0], words[-1]
    has_preposition = last in word_list("prepositions")
    if type in (DATE, YEAR) and len(words) == 2 and first in ("year", "date") and is_participle(last):
        return _verb(last, type)
    if first in word_list("auxiliaries"):
        return f"{text} {{}}" if len(words) > 1 and (has_preposition or "its" in words) else None
    if first in word_list("present verbs") and type != COUNT and (len(words) == 1 or has_preposition):
        return f"{text} {{}}"
    if is_participle(first):
        return _participle(adverb, words, type)
    return _relation(text, first, last, type) if len(words) == 2 and has_preposition else None


def _participle(adverb: str, words: list[str], type: str) -> str | None:
    """The phrase of a header such as `built`, `founded by` or `located in city`."""
    first, last, is_time = words[0], words[-1], type in (DATE, YEAR)
    be = "is " if first in word_list("states") and not is_time else "was "
    be = "" if first in word_list("active participles") and last != "by" else be
    if is_time and len(words) <= 1 + (last in ("in", "on", "at")):
        return f"{be}{adverb}{first} {{on}}"
    if len(words) == 1 or words[1] not in word_list("prepositions"):
        return None
    if last in word_list("prepositions"):
        return f"{be}{adverb}{' '.join(words)} {{}}"
    if type in (NUMBER, COUNT, MEASURE, DATE, YEAR) or words[1] == "by":
        return None
    return f"{be}{adverb}{first} {words[1]} the {' '.join(words[2:]).removeprefix('the ')} {{}}"


def _relation(text: str, first: str, preposition: str, type: str) -> str | None:
    """The phrase of a header such as `close to` or `capital of`."""
    if _is_verb(first):
        return None
    if first in word_list("adjectives") or first == "part":
        return f"is {text} {{}}"
    if preposition == "of" and not is_plural(first) and type not in (NUMBER, COUNT, MEASURE):
        return f"is {indefinite(text) if first in word_list('one of many') else f'the {text}'} {{}}"
    return None


def _boolean(text: str, is_true: bool) -> str | None:
    first, _, rest = text.partition(" ")
    no = "" if is_true else " not"
    if first in ("is", "was", "can") and rest:
        is_bare_noun = first != "can" and " " not in rest and not _is_property(rest)
        return None if is_bare_noun else f"{first}{no} {rest}".replace("can not", "cannot")
    if first == "has" and rest:
        return None if is_participle(rest.split()[0]) else f"has {_some(rest)}" if is_true else f"has no {rest}"
    return f"is{no} {text}" if _is_property(text) and text not in word_list("active participles") else None


def _some(noun: str) -> str:
    return (
        noun
        if is_plural(noun) or noun.split()[-1] in word_list("uncountable") or noun.endswith("ing")
        else indefinite(noun)
    )


def _is_property(words: str) -> bool:
    first = words.split()[0]
    is_state = first in word_list("adjectives") or (" " not in words and is_participle(words))
    is_asked = read_header(words).is_question and first not in word_list("questions")
    return (is_state or is_asked) and words not in word_list("no adjectives")
