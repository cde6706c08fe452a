"""A model's phrases for a draft. It writes a column's fact for a few rows, and the values are cut out."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from ..english.lexicon import FUNCTION_WORDS, WORD
from ..errors import SetupError
from ..formats.labels import Label
from ..formats.limits import Limits
from ..formats.triples import graph_of
from ..graph import Graph
from ..model.folder import open_ensemble
from ..model.storage import READY
from ..options.settings import SearchSettings
from ..system.devices import DeviceSettings
from ..system.files import PathLike
from ..system.threads import planned_threads
from ..values.headers import read_header
from ..values.terms import NAME, NAMELESS, Term
from ..wording.survey import Profile
from ..wording.templates import escaped
from .generating import Generator
from .translation import Translation

logger = logging.getLogger(__name__)

_ROWS = 3


@dataclass
class Proposer:
    """The model is loaded when it is first asked. With none named, a draft does without the ready model if it must."""

    models: Sequence[PathLike] | None = None
    devices: DeviceSettings = DeviceSettings()

    def __call__(self, profiles: Sequence[Profile]) -> dict[str, str]:
        try:
            folders = open_ensemble(self.models or [READY])
            with planned_threads(folders[0].is_large), ExitStack() as stack:
                return propose(
                    Generator.load(folders, self.devices, SearchSettings(plan=True), stack).translate, profiles
                )
        except SetupError as error:
            if self.models:
                raise
            logger.info("The draft has no phrases of the model's: %s", error)
            return {}


def propose(translate: Callable[[list[Graph]], Sequence[Translation]], profiles: Sequence[Profile]) -> dict[str, str]:
    """A phrase is kept if all rows agree on it."""
    asked = [(profile, *fact) for profile in profiles for fact in _varied(profile)]
    graphs: list[Graph] = [
        graph_of([(name, _noun(profile, value), Label(value.label, type=value.type))], None, Limits(), name)
        for profile, subject, value in asked
        for name in [Label(subject.label, subject.may_tidy, type=NAME)]
    ]
    found: dict[str, Counter[str | None]] = {profile.words: Counter() for profile in profiles}
    for (profile, _, value), translation in zip(asked, translate(graphs), strict=True):
        found[profile.words][_phrase(translation, _noun(profile, value))] += 1
    return {words: phrase for words, own in found.items() if len(own) == 1 and (phrase := next(iter(own)))}


def _noun(profile: Profile, value: Term) -> str:
    header = read_header(profile.words)
    return header.quantity if value.unit_name else header.words


def _varied(profile: Profile) -> Iterator[tuple[Term, Term]]:
    """The shortest value, the longest, and one between."""
    facts = sorted(
        {value: subject for subject, value in profile.facts if subject.type != NAMELESS and value.amount}.items(),
        key=lambda pair: len(pair[0].label),
    )
    for place in sorted({round(step * (len(facts) - 1) / (_ROWS - 1)) for step in range(_ROWS)}) if facts else ():
        yield facts[place][1], facts[place][0]


def _phrase(translation: Translation, noun: str) -> str | None:
    """It must have passed the checks, and have the header's words as something owned, and no others."""
    if len(translation.facts) != 1:
        return None
    [fact], text = translation.facts, translation.text
    if (
        fact.literal
        or fact.doubtful
        or not fact.value_span
        or not (start := re.search(r" (?=has )", text[: fact.value_span[0]]))
    ):
        return None
    before, after = text[start.end() : fact.value_span[0]], text[fact.value_span[1] :].rstrip(".")
    words = [word for word in WORD.findall(f"{before} {after}") if word not in FUNCTION_WORDS]
    is_own = words == [word for word in WORD.findall(noun) if word not in FUNCTION_WORDS] and re.fullmatch(
        rf"has an? {re.escape(noun)} of ", before
    )
    return f"{escaped(before)}{{}}{escaped(after)}" if is_own else None
