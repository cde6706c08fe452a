"""The English words by which a text can be seen to express a predicate."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .words import word_list, word_table

WORD = re.compile(r"[^\W_]+(?:['’]t\b)?")

FUNCTION_WORDS = word_list("function words")
_ENGLISH = frozenset(("the", "and", "has", "by", "with", "are", "which", "its", "from"))
_GENERIC = frozenset(("name", "date", "place", "number", "type", "total", "year", "years", "code", "as", "no"))
_DECISIVE = frozenset(
    ("former", "previous", "last", "youth", "maximum", "minimum", "max", "min", "start", "end", "not")
)
_ENDING = re.compile(
    r"(?<=\w{3})(?:ations?|ated|ating|ates?|ators?|ions?|ings?|ers?|ors?|ed|ies|ied|es|s|e|y|ments?|al)$"
)

# A word of a predicate, or several that mean alike; then other words with which a text may say it.
_PLACES = "location located country city region state county district part continent town"
_PARAPHRASES = f"""
    {_PLACES}: located found situated based lies in from part comes originates
    | birth: born birthplace | death: died dies | nationality citizenship: national citizen from
    | origin hometown: from comes originates | headquarters: based located headquartered | residence: lives resides
    | author writer: by wrote written writes | leader: led leads | spouse: married wife husband
    | alma mater educated education: studied graduated attended | occupation profession: worked works served
    | founder foundation founding inception formation: founded established formed created started | length: long
    | height: tall high | width: wide | depth: deep | weight mass: weighs
    | elevation: above sea level located rises high | price cost: costs | population: people inhabitants
    | employees: employs people staff | age: old years | language: spoken speak speaks written
    | ingredient allergens: contains made uses | surface material: made | architect designer: designed
    | owner: owns owned | manufacturer builder: made makes built manufactured produced | club team: plays played
    | league: plays competes | ground stadium: home stadium plays | genre: style music plays performs
    | starring cast: stars | award: won received | party: member | capacity: holds | demonym: people inhabitants
    | completion: completed | currency: uses | operating organisation operator: operated runs
    | successor: succeeded followed | predecessor: preceded succeeded | 1st: first | 2nd: second | 3rd: third
    | 4th: fourth | 5th: fifth | start: began started | end: ended until | former: formerly previously played
    | runtime duration: runs lasts long | publication: published | course: dish served | mission: crew member
    | served: serves city | affiliation: affiliated | source: rises begins starts from | mouth: flows empties to
    | media format: available published | product: makes offers | departure departs: from leaves left
    | destination arrival arrives: to reaches lands | min minimum: low lowest least from
    | max maximum: high highest most top to | rating: rated stars scores | composer: music score wrote
    | ceo manager head president chair: runs run leads led heads | employer: works employed | job position: works
    | artist singer performer: by sang recorded | publisher label: released issued by
    | maker brand developer: by made makes | release: came out launched | area: covers spans | speed: reaches fast
    | seats: holds | salary income: earns paid | rent: month costs | opening opened: opens since | venue: held at
    | students: enrols teaches | floors: storeys stories | habitat: lives found | diet: eats feeds | lifespan: lives
    | winner: won | calories: kcal | editor: edited | capital: seat | maiden: first | final: last | launch: launched
    | industry: company | ethnic: people live
"""


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """
    >>> [stem(word) for word in ("founded", "Foundation", "located", "location", "cities", "city")]
    ['found', 'found', 'loc', 'loc', 'cit', 'cit']
    """
    return _ENDING.sub("", word.lower())


def _table() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for row in _PARAPHRASES.split("|"):
        words, others = (set(map(stem, part.split())) for part in row.split(":"))
        for word in words:
            found.setdefault(word, {word}).update(others)
    return found


_OTHER_WORDS = _table()


@lru_cache(maxsize=4096)
def cues(predicate: str) -> dict[str, set[str]]:
    """For each word of the predicate that carries its meaning, the stems that can stand for it."""
    words = [word for word in WORD.findall(predicate.lower()) if word not in FUNCTION_WORDS]
    telling = [word for word in words if word not in _GENERIC] or words or WORD.findall(predicate.lower())
    meant = {word: [word, *word_table("abbreviations").get(word, ())] for word in telling}
    return {
        word: {way for each in map(stem, own) for way in _OTHER_WORDS.get(each, [each])} for word, own in meant.items()
    }


def cue_stems(predicate: str) -> set[str]:
    return set().union(*cues(predicate).values())


def share_expressed(predicate: str, stems: set[str]) -> float:
    """The share of the predicate's telling words that the stems express; 0 if "former" or the like is lost."""
    missing = {word for word, ways in cues(predicate).items() if ways.isdisjoint(stems)}
    return 0.0 if missing & _DECISIVE else 1 - len(missing) / max(1, len(cues(predicate)))


def has_paraphrases(predicate: str) -> bool:
    return any(len(ways) > 1 for ways in cues(predicate).values())


def is_locative(predicate: str) -> bool:
    return all(word in _PLACES.split() for word in cues(predicate))


def licensed(predicates: Iterable[str]) -> set[str]:
    """The stems that a text about these predicates may have without saying more than they do."""
    stems: set[str] = set()
    for predicate in predicates:
        stems.update(map(stem, WORD.findall(predicate)), cue_stems(predicate))
    return stems


def looks_english(words: Iterable[str]) -> bool:
    """By words that hardly another language has."""
    found = set(map(str.lower, words))
    return not _ENGLISH.isdisjoint(found) or len(found & {"is", "was", "a", "in", "of", "on", "not"}) > 1
