"""Learns how a corpus writes the names that it translates, by aligning its words to labels (IBM model 1)."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...graphs.graph import Graph
from ...values.forms import spelling
from ...values.terms import NAME, Term
from ..checks.translated import FoldedWord, find_by_sound, find_written, likeness, root_of, sounds_like, words_in

_MOST_LINKS = 6_000_000  # between a word and a label; the texts after that are not used
_PAIRED = re.compile(r'[][()"“”«»„]')  # marks of which a run of words may hold only one
_ROUNDS, _KEY_LETTERS = 8, 6
_BY_SOUND, _OTHER_CASE = 30.0, 0.2  # weights: for a word that sounds like its label, and one in the wrong case
_MOST_WAYS, _LEAST_SHARE = 6, 0.04  # of writing one name; and of its texts, that a way needs
_SPECIFIC = 0.5  # of the texts that have a way, whose graphs must have its label or a word of it
_SETTLED = 0.7  # of a name's texts, in which those ways must find it


class _Described(NamedTuple):
    text: str
    terms: Sequence[Term]
    predicates: Sequence[str]
    subjects: Collection[int]


class NameCounter:
    def __init__(self) -> None:
        self._pairs: list[_Described] = []
        self._links = 0

    def add(self, graph: Graph) -> None:
        predicates = sorted({predicate for _, _, predicate in graph.edges})
        for text in graph.references:
            links = len(text.split()) * (1 + len(graph.terms) + len(predicates))
            if self._links + links <= _MOST_LINKS:
                self._links += links
                self._pairs.append(
                    _Described(" ".join(text.split()), graph.terms, predicates, {a for a, _, _ in graph.edges})
                )

    def names(self, kinds: Collection[str]) -> dict[str, list[str]]:
        """For each label of those kinds, its ways: first the one to cite it by, and none if they vary too much."""

        def is_wanted(term: Term) -> bool:
            return term.type == NAME and term.kind in kinds

        if not any(is_wanted(term) for pair in self._pairs for term in pair.terms):
            return {}
        texts = [words_in(pair.text) for pair in self._pairs]
        ways: dict[str, Counter[str]] = defaultdict(Counter)
        cited: dict[str, Counter[str]] = defaultdict(Counter)
        seen: dict[str, list[list[FoldedWord]]] = defaultdict(list)
        for pair, words, owners in zip(self._pairs, texts, _aligned(self._pairs, texts), strict=True):
            for node, term in enumerate(pair.terms):
                if is_wanted(term):
                    seen[term.label].append(words)
                    if span := _written(words, owners == node, term.label):
                        written = _PAIRED.sub("", pair.text[slice(*span)])
                        ways[term.label][written] += 1
                        cited[term.label][written] += span[0] == 0 and node in pair.subjects
        is_specific = _Specificity(self._pairs, texts)
        names = {}
        for label in sorted(seen):
            specific = Counter({way: count for way, count in ways[label].most_common(20) if is_specific(way, label)})
            names[label] = _settled(label, specific, cited[label], seen[label])
        return names


class _Specificity:
    """The word for "stadium" comes with a name that only stadiums have, but with many others too."""

    def __init__(self, pairs: Sequence[_Described], texts: Sequence[Sequence[FoldedWord]]) -> None:
        self._labels = [{w.folded for term in pair.terms for w in words_in(term.label)} for pair in pairs]
        self._texts: dict[str, set[int]] = defaultdict(set)
        for index, words in enumerate(texts):
            for word in words:
                self._texts[_key(word)].add(index)

    def __call__(self, way: str, label: str) -> bool:
        having = set.intersection(*(self._texts[_key(word)] for word in words_in(way)))
        label_words = {word.folded for word in words_in(label)}
        return sum(
            2 * len(label_words & self._labels[index]) >= len(label_words) for index in having
        ) >= _SPECIFIC * len(having)


def _key(word: FoldedWord) -> str:
    return root_of(word.folded)[:_KEY_LETTERS]


def _aligned(pairs: Sequence[_Described], texts: Sequence[Sequence[FoldedWord]]) -> Iterator[np.ndarray]:
    """For each text, the node that each word belongs to. A number past the last node is a predicate, or nothing."""
    sources: dict[object, int] = {}
    targets: dict[str, int] = {}
    keys, priors = [], []
    for pair, words in zip(pairs, texts, strict=True):
        owners = [*(term.label for term in pair.terms), *((predicate,) for predicate in pair.predicates), ()]
        rows = np.array([targets.setdefault(_key(w), len(targets)) for w in words], np.int64)
        keys.append((rows[:, None] << 32 | [sources.setdefault(owner, len(sources)) for owner in owners]).ravel())
        prior = np.ones((len(words), len(owners)), np.float32)
        for node, term in enumerate(pair.terms):
            originals = [word.folded for word in words_in(term.label)]
            prior[[any(sounds_like(w.folded, original) for original in originals) for w in words], node] = _BY_SOUND
        is_name = [pair.text[w.start].isupper() and pair.text[w.start - 2 : w.start] not in ("", ". ") for w in words]
        prior[is_name, len(pair.terms) :] = _OTHER_CASE
        prior[np.ix_([pair.text[w.start].islower() for w in words], [not t.label.islower() for t in pair.terms])] *= (
            _OTHER_CASE
        )
        priors.append(prior)
    distinct, links = np.unique(np.concatenate(keys), return_inverse=True)
    source, weights = distinct & 0xFFFFFFFF, np.concatenate([prior.ravel() for prior in priors])
    widths = np.repeat([prior.shape[1] for prior in priors], [len(prior) for prior in priors])
    word, chances = np.repeat(np.arange(len(widths)), widths), np.ones(len(distinct))
    for _ in range(_ROUNDS):
        shares = chances[links] * weights
        shares /= np.bincount(word, shares)[word]
        counts = np.bincount(links, shares)
        chances = counts / np.bincount(source, counts)[source] + 1e-12
    for prior, part in zip(priors, np.split(shares, np.cumsum([prior.size for prior in priors])), strict=False):
        yield part.reshape(prior.shape).argmax(axis=1)


def _written(words: Sequence[FoldedWord], is_own: np.ndarray, label: str) -> tuple[int, int] | None:
    """The longest run of its words. If all of the label is there by its sound, that is all of it."""
    originals = [word.folded for word in words_in(label)]
    sounds = [{original for original in originals if sounds_like(word.folded, original)} for word in words]
    belongs = is_own.tolist()
    for place in range(1, len(belongs) - 1):
        belongs[place] |= belongs[place - 1] and belongs[place + 1] and len(words[place].folded) <= 3
    for place in (*range(1, len(belongs)), *range(len(belongs) - 2, -1, -1)):  # a word that another label has too
        belongs[place] |= bool(sounds[place]) and any(belongs[max(0, place - 1) : place + 2])
    runs = [list(run) for is_name, run in groupby(range(len(words)), belongs.__getitem__) if is_name]
    if not runs:
        return None
    run = max(runs, key=lambda run: (any(sounds[place] for place in run), sum(len(words[p].folded) for p in run)))
    if set().union(*(sounds[place] for place in run)) == set(originals):
        run = [place for place in run if sounds[place]]
    return words[run[0]].start, words[run[-1]].end


def _settled(label: str, ways: Counter[str], cited: Counter[str], texts: Sequence[Sequence[FoldedWord]]) -> list[str]:
    """Each further way must find the name in texts where the others do not."""
    kept: list[str] = []
    left = list(texts)
    for way, _ in ways.most_common():
        rest = [words for words in left if not any(find_written(words, way))]
        is_common = len(left) - len(rest) >= _LEAST_SHARE * len(texts) and ways[way] > 1
        if len(kept) < _MOST_WAYS and (is_common or not kept):
            kept.append(way)
            left = rest
    if kept:  # the form with no ending is that of a subject, or else the shortest
        size = len(words_in(kept[0]))
        forms = [
            way for way in ways if len(way_words := words_in(way)) == size and any(find_written(way_words, kept[0]))
        ]
        kept = list(dict.fromkeys([max(forms, key=lambda way: (cited[way], -len(way), likeness(way, label))), *kept]))
    missed = sum(not any(find_by_sound(words, spelling(Term(label)))) for words in left)
    return kept if missed <= (1 - _SETTLED) * len(texts) else []
